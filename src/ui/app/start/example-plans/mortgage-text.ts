import { t } from "../../../../base/i18n";
// The sample report. Each heading starts a new message, so that an edit leaves the other translations valid.

export const frame = () => ({
  opening: t(`# A 15-year or a 30-year mortgage?

Take the 15-year mortgage only if you can make its payment and still keep an emergency fund and save for retirement. Otherwise take the 30-year mortgage, and pay extra when you can. On a loan of $300,000, the shorter term costs $595 more each month and saves about $234,000 in interest. Most of that saving comes from repaying sooner, which either loan allows, and less than a tenth of it comes from the lower rate.

This report is for first-time buyers in the United States. It follows one example throughout: $300,000 at a fixed 6.5% for 30 years, or at a fixed 5.75% for 15. Those rates are illustrations and not quotes. Payments cover principal and interest only, unless the text says otherwise, and totals are worked out from the unrounded payment.`),
  conclusion: t(`## Conclusion

The 15-year mortgage is the cheaper loan, and the 30-year mortgage is the safer promise. In this example, the shorter term saves $234,212 if both loans run their course. But a 30-year borrower who pays the same amount each month keeps all but about $38,700 of that saving, and can stop whenever life requires it. The costly choice is to take the longer loan and let the difference slip away.

The two possible mistakes are not equal. Choosing 30 years when you could have managed 15 costs some interest, and you can largely correct it by paying extra. Choosing 15 years when you cannot sustain it can put the home at risk. So if you are in doubt, take the longer term and set up an automatic extra payment from the first month. Before you decide, get real quotes for both terms and work through the four questions with your own figures.`),
});

export const sectionTexts = () => ({
  payment: [
    t(`A fixed-rate mortgage has one promise at its center: the same payment every month, for a set number of months, leaves you owing nothing. Three numbers decide what that payment must be. They are the amount that you borrow, which is called the principal, the interest rate, and the term.

Lenders quote a yearly rate and charge it monthly, at one twelfth of the quoted figure. Each month, that monthly rate is applied to whatever you still owe. Your payment covers this interest first, and the rest of it reduces the debt. The one payment that brings the debt to exactly zero in the last month is

$$
M = P \\, \\frac{r \\, (1 + r)^n}{(1 + r)^n - 1}
$$

where \\(M\\) is the monthly payment, \\(P\\) is the principal, \\(r\\) is the monthly rate, and \\(n\\) is the number of payments.`),
    t(`### Working it through

For the 30-year loan, the monthly rate is 6.5% divided by 12, or about 0.0054167, and there are 360 payments. The growth factor \\((1 + r)^n\\) comes to about 6.9918. In other words, a debt that was left unpaid for thirty years at this rate would grow almost sevenfold. Putting these into the formula gives

$$
M = 300{,}000 \\times \\frac{0.0054167 \\times 6.9918}{6.9918 - 1} \\approx 1{,}896
$$

or $1,896.20 to the cent. For the 15-year loan, the monthly rate is about 0.0047917, there are 180 payments, and the growth factor is about 2.3642. The payment is $2,491.23.

You need not do this by hand. In a spreadsheet, \`=PMT(0.065/12, 360, -300000)\` returns the first figure, and you can put your own numbers in its place. It is worth doing once for every offer that you receive, because a quoted payment that is higher than the formula's includes something else, and you should know what.`),
    t(`### What the formula tells you

Three things follow from it, and each corrects a common guess.

First, halving the term does not double the payment. The 15-year payment is only 31% higher than the 30-year one. A large part of any payment is interest, and that part does not grow when the term shrinks. Only the part that repays the debt has to rise.

Second, the payment is in direct proportion to the principal. Borrow 10% less, and you pay 10% less each month, at any rate and over any term. At the rates used here, every $100,000 costs $632 a month over 30 years and $830 a month over 15. You can scale every loan figure in this report to your own loan in the same way.

Third, small changes in the rate matter. On the 30-year loan, a rate of 6% would make the payment $1,799, and a rate of 7% would make it $1,996. Half a percentage point is worth nearly $100 a month, for as long as the loan lasts.`),
    t(`### What it leaves out

The formula gives principal and interest, and that is the only part of your housing cost that is fixed. Most lenders also collect property tax and homeowners insurance with the payment, and hold the money in an escrow account until those bills are due. Both usually rise over time. A down payment of less than 20% generally adds mortgage insurance, and some homes carry association dues. Repairs come on top of all of these. None of these costs but the mortgage insurance depends on the term, so they do not change the gap between the two loans, but they do change how much room you have for it.`),
  ],
  cost: [
    t(`The two loans buy the same house on the same day. They differ in how long you use the lender's money, and in what you are charged for each year of using it.

| Measure | 30 years at 6.5% | 15 years at 5.75% | Difference |
| --- | ---: | ---: | ---: |
| Monthly payment | $1,896.20 | $2,491.23 | $595.03 |
| Number of payments | 360 | 180 | 180 |
| Interest in the first year | $19,401 | $16,911 | $2,490 |
| Interest in the first 5 years | $94,605 | $76,425 | $18,180 |
| Interest in the first 10 years | $181,873 | $128,586 | $53,287 |
| Interest over the whole term | $382,633 | $148,421 | $234,212 |
| Total paid, including principal | $682,633 | $448,421 | $234,212 |

Over 30 years, you pay more in interest than you borrowed: about $1.28 for every dollar. Over 15 years, you pay about 49 cents for every dollar. That is the figure that makes the shorter loan look like the obvious choice, and it is correct. It needs to be read with some care, however.`),
    t(`### Where the saving comes from

The shorter loan has two advantages, a lower rate and less time, and they can be measured separately. Suppose that you repaid the $300,000 in 15 years at the higher rate of 6.5%. The interest would come to $170,398. So the shorter time alone saves $212,235, and the lower rate saves the remaining $21,977.

This matters because only the smaller of those two savings is tied to the contract that you sign. Lenders usually charge less for a 15-year loan, since their money is at risk for less time, but the gap varies from lender to lender and from month to month. With a gap of a quarter of a point in place of the three quarters assumed here, the lower rate would be worth about $7,400 over the whole term.`),
    t(`### Few loans run to the end

The totals assume that you keep the loan until its last payment. Many people sell or refinance long before then, and a first home is especially likely to be outgrown. If you move after five years, the 15-year loan has saved you $18,180 in interest. After ten years, it has saved $53,287. These are large sums, but they are a small part of the headline figure, most of which builds up in the second and third decades. Use the row that matches how long you really expect to stay.`),
    t(`### Later dollars are worth less

Adding up payments treats a dollar paid thirty years from now as equal to a dollar paid today. It is not. If prices rise by 3% a year, the $1,896 payment will feel like about $1,217 in today's money after 15 years, and like about $781 after 30. The extra payments on the longer loan all fall in those later, cheaper years, while the extra $595 on the shorter loan is due from the first month. The shorter loan still costs less after allowing for inflation at that rate, but by much less than the totals suggest.`),
    t(`### Fees and tax

Closing costs are broadly the same for either term. When you compare offers, look at the annual percentage rate, or APR, which includes certain fees, and check whether a low rate depends on paying points in advance.

Mortgage interest can be deducted from federal taxable income, within limits, but only if you itemize your deductions. Most households take the standard deduction instead, and get no benefit. Even for those who itemize, a deduction returns only a part of each dollar of interest, so it narrows the gap between the loans and does not close it.`),
  ],
  equity: [
    t(
      `Equity is the part of the home that is yours: its market value, less what you still owe. It grows when the home's price rises, which you do not control, and when you repay principal, which follows a schedule that is known from the first day. The term has no effect on the price. It has a great effect on the schedule.`,
    ),
    t(`### The first payment

In the first month of the 30-year loan, the interest on $300,000 is $1,625.00. That leaves $271.20 of the payment to reduce the debt, or about 14 cents of each dollar. In the first month of the 15-year loan, the interest is $1,437.50, and $1,053.73 goes to the debt, or about 42 cents of each dollar. A payment that is 31% larger repays almost four times as much.

Each month after that, the debt is a little smaller, so the interest is a little lower and a little more of the same payment goes to principal. This process is called amortization. It starts slowly and gathers speed. Lenders are sometimes accused of loading the interest at the front, but there is no trick in it: you pay the most interest at the start because that is when you owe the most.

On the 15-year loan, principal becomes the larger part of the payment with the 36th payment, at the end of the third year. On the 30-year loan, that does not happen until the 233rd, in the twentieth year.`),
    t(`### What you still owe

| After | 30-year loan | 15-year loan |
| --- | ---: | ---: |
| 1 year | $296,647 | $287,017 |
| 5 years | $280,833 | $226,952 |
| 10 years | $254,328 | $129,638 |
| 15 years | $217,677 | $0 |
| 20 years | $166,996 | $0 |
| 25 years | $96,912 | $0 |

Halfway through its term, the 30-year loan still has nearly three quarters of its balance outstanding. It takes more than 21 years to repay the first half of the debt, and less than nine to repay the second. The 15-year loan reaches the halfway mark just after its ninth year.

After five years, the 15-year borrower has $53,881 more equity. It is worth seeing what that is made of. About $35,700 of it is the borrower's own money, the extra $595 a month, moved from a bank account into the house. The other $18,180 is interest that was never charged. The first part is saving, and only the second is a gain.`),
    t(`### Why early equity matters

Selling a home costs money, in commissions, taxes and fees, and prices can fall. A buyer who made a small down payment and has repaid little may find that a sale does not bring in enough to clear the loan. After five years, the 30-year borrower has repaid about 6% of the debt, and the 15-year borrower about 24%. The second has a much thicker cushion if a new job or a growing family forces a move in a weak market.

Equity also ends private mortgage insurance. On a conventional loan, you can generally ask to cancel it once the balance is down to 80% of the home's original value, provided that your payments are in good standing. With a down payment of 10%, the 15-year loan gets there in its third year, and the 30-year loan in its eighth.

The drawback is that equity is hard to spend. To turn it into cash, you must sell the home or borrow against it, and a lender will want to see a steady income before agreeing to the second. It is therefore least available at the moment when you are most likely to need it.`),
  ],
  risk: [
    t(
      `A mortgage payment is an obligation. The lender expects it in full in a good month and in a bad one, and having paid a great deal of principal in the past does not excuse you from the next installment. Choosing the 15-year loan means promising an extra $595 for 180 months in a row, which is $7,140 a year.`,
    ),
    t(`### How much of your income it takes

A long-standing rule of thumb says that housing should take no more than 28% of your income before tax, and that all debt payments together should take no more than 36%. Lenders often approve more than this. An approval shows that the lender accepts the risk, and says little about whether you will be comfortable.

Suppose that property tax and insurance add $600 a month. Housing then costs about $2,496 with the 30-year loan, and about $3,091 with the 15-year loan. To stay within 28%, a household needs an income of about $107,000 a year for the first, and about $132,000 for the second. A household that earns $120,000 would spend 25% of it on the longer loan, and 31% on the shorter one.

The same arithmetic limits what you can buy. A budget of $1,896 a month for principal and interest supports a loan of $300,000 over 30 years, but only about $228,000 over 15. For many first-time buyers, the real choice is between the home that they want on the longer term and a cheaper home on the shorter one. The cheaper home may well be the better decision, but it is a different decision from the choice of term.`),
    t(`### When income stops

Consider a household with $30,000 in savings, whose other essential spending is $3,000 a month. With the 30-year loan, it needs about $5,500 a month, and its savings last about five and a half months. With the 15-year loan, it needs about $6,100, and they last just under five.

That difference looks small, and it understates the risk. The household with the lower payment has also had $595 a month with which to build its savings. If it put that money aside for three years, it would have about $21,400 more in the bank, enough for nearly four more months. The household with the higher payment has put the same money into the house, where it cannot pay for groceries.

The first years are the most exposed. The down payment and closing costs have just drained your savings, and you have yet to learn what the house needs. A failed furnace or a leaking roof that goes on a credit card can cost more in interest than the lower mortgage rate saves that year.`),
    t(`### Changing your mind

The two choices are not equally easy to undo. A 30-year borrower who wants to repay faster can simply start. A 15-year borrower who wants a lower payment must usually refinance, which means paying closing costs again, accepting whatever rates are on offer, and qualifying for a new loan. Someone who has just lost a job is unlikely to qualify. Lenders do offer forbearance and loan modifications in cases of hardship, but you cannot count on their terms in advance.

The longer loan has a risk of its own, which arrives later. A buyer who is 40 will be making payments until the age of 70, perhaps on a retirement income. The same buyer would be clear of the shorter loan at 55, with a decade of working life left in which to save. A useful test is to ask both questions: could we pay this through a bad year soon, and do we want to be paying it at all when we stop working?`),
  ],
  difference: [
    t(
      `The 30-year loan leaves you $595 a month that the 15-year loan would have taken. Whether the longer term turns out to be expensive depends mostly on what you do with that money. You can put it into the loan, invest it or spend it.`,
    ),
    t(`### Paying extra

Most home loans in the United States can be repaid early without a penalty, though you should confirm that yours can. Every extra dollar goes to principal, and stops earning interest for the lender from then on. The required payment stays the same, and the loan ends sooner.

| Extra each month | Loan is repaid in | Total interest |
| ---: | --- | ---: |
| None | 30 years | $382,633 |
| $100 | 26 years | $321,639 |
| $250 | 21 years, 10 months | $262,297 |
| $595.03 | 16 years, 4 months | $187,167 |

Even $100 a month removes four years and about $61,000 of interest. The last row is the telling one. If you take the 30-year loan and pay exactly what the 15-year loan would have required, you finish 16 months later and pay about $38,700 more in interest. To finish in exactly 15 years, you would pay $2,613 a month, which is $122 more than the 15-year loan asks.

You can think of that $122 as an insurance premium. It buys the right to drop back to $1,896 in any month, for any reason, without asking anyone. If you do pay extra, tell the loan servicer to apply it to principal, and check the next statement to see that it was not held as an advance on a future payment.`),
    t(`### Investing

The other course is to pay only what is required, and invest the rest. For a fair comparison, take two buyers who each part with $2,491 a month for 30 years. One has the 30-year loan, and invests $595 a month throughout. The other has the 15-year loan, invests nothing until it is repaid, and then invests the whole $2,491 a month for the remaining 15 years. Both end up owning the home outright, so only their investments differ.

| Yearly return after tax and fees | 30-year borrower | 15-year borrower |
| ---: | ---: | ---: |
| 3% | $347,000 | $565,000 |
| 5% | $495,000 | $666,000 |
| 7% | $726,000 | $790,000 |
| 9% | $1,089,000 | $943,000 |

These figures assume a steady return, compounded monthly. The two buyers come out level at about 7.75% a year. That is higher than either mortgage rate, because the 30-year borrower pays the higher rate on the whole loan, and not only on the part whose repayment is put off.

A stock portfolio may beat that return over thirty years, and it may not. The interest that you avoid by repaying a loan is certain. At these rates, then, investing the difference is a bet with modest odds. It would look far better with a mortgage at 3% or 4%, which is why advice that was written when rates were low can mislead.

One exception is strong enough to come first. If your employer matches contributions to a retirement plan, a match of 50 cents on the dollar is an immediate return of 50%, once it has vested. Do not give that up in order to afford a shorter mortgage.`),
    t(`### Spending

Both strategies depend on a habit that has to last for decades, and nobody enforces it. If the $595 drifts into everyday spending, you will pay the full cost of the longer loan and have nothing set aside for it. An automatic transfer on payday is the best defense. If you know that you would cancel it, the 15-year loan's lack of freedom is a real advantage.`),
  ],
  decide: [
    t(`The choice comes down to four questions, taken in order. The first three ask whether you can safely afford the shorter loan, and a single "no" settles the matter. The last asks whether you want it.

\`\`\`mermaid
flowchart TD
  fund{"Emergency fund left after closing?"}
  share{"15-year housing cost within 28% of income?"}
  saving{"Still saving for retirement, with no costly debt?"}
  steady{"Steady income, and no large expense ahead?"}
  long["30 years: build savings first"]
  extra["30 years, and pay extra"]
  short["15 years"]
  fund -- Yes --> share
  share -- Yes --> saving
  saving -- Yes --> steady
  steady -- Yes --> short
  steady -- No --> extra
  fund -- No --> long
  share -- No --> long
  saving -- No --> long
\`\`\``),
    t(`### The four questions

**Will you have an emergency fund after closing?** Count what is left once the down payment, the closing costs and the move are paid for. The usual advice is three to six months of essential spending, worked out with the higher payment. Aim for the upper end if the household has one earner, or if the house is old.

**Does the 15-year payment fit?** Add property tax, insurance and any dues, and divide by your monthly income before tax. Use the income that you have now, and leave out raises and bonuses that you only hope for. The limit of 28% is a guide: a household with childcare bills may need to stay well below it, and one with a high income and few other costs can go above it.

**Can you keep your other priorities?** The shorter loan should not displace retirement saving, least of all any that an employer matches. Nor does it make sense to hurry the repayment of a mortgage while you carry a credit card balance at several times its rate.

**Is your future predictable enough?** Think about the next five years in particular. A child, a return to study, a new business or an income that depends on commission all make a low required payment more valuable. If none of them applies, you would be paying for flexibility that you are unlikely to use.`),
    t(`### Three households

A couple in their early thirties earn $110,000, will have $12,000 left after closing, and hope to have a child. They stop at the first question. They should take the 30-year loan, and put the difference into savings until their fund is complete.

A self-employed designer averages $150,000, has a year's spending in the bank and saves for retirement, but her income swings widely from one year to the next. She passes the first three questions and stops at the fourth. The 30-year loan suits her, with large extra payments in the good years.

Two salaried buyers in their late forties earn $170,000, have ample savings and no other debt, and want to retire at 65. The shorter loan would bring their housing cost to about 22% of their income, and would be gone before they stop work. They should take it.`),
    t(`### Before you sign

1. Ask at least three lenders for a Loan Estimate on both terms. Ask on the same day, since rates move, and with the same points.
2. Look at the gap between the two rates. The smaller it is, the less you give up by taking the longer term.
3. Ask about a 20-year loan too, if the shorter payment is only just out of reach.
4. Check the first page of each estimate for a prepayment penalty.
5. Rehearse the payment. For three months, move the difference between your rent and the full 15-year housing cost into savings. If you have to take any of it back, you have your answer, and if not, you have a larger down payment.`),
  ],
});
