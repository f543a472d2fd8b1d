/** An answer with each kind of content that has a renderer of its own. */
export const RICH_ANSWER = `## The picnic

| Item | Count | Price |
|---|--:|--:|
| Sandwiches | 10 | 4.50 |
| Lemonade | 2 | 3.00 |

$$\\text{share} = \\frac{\\sum_i n_i p_i}{10}$$

\`\`\`python
def share(total, people):
    return round(total / people, 2)  # The rounding goes to whoever has brought the basket.
\`\`\`

\`\`\`mermaid
flowchart LR
  Shop --> Pack --> Eat
\`\`\`
`;
