// Only a reply's opening counts, and only if it is about the task.
// "Unable to complete checkout is the top complaint" is a result.

const APOLOGY = `(?:I['’]m sorry|I am sorry|sorry|I apologi[sz]e|unfortunately)[,.]? (?:but )?`;
const UNABLE = "(?:cannot|unable to) complete";
const I_CANNOT = `I(?: cannot| can['’]t| am unable to|['’]m unable to) (?:complete|do (?:this|that)|fulfil|assist|help (?:you )?with)`;
const CLAUSE_ENDS = String.raw`[*_]*(?:\s*[:.,;!—–]|\s+-\s|[ \t]*(?:\n|$))`;
const THE_TASK = String.raw`(?:(?:this|that|the|your) (?:\w+ )?(?:task|subtask|request|step|assignment)|this|that|it)`;
const BECAUSE = String.raw` (?:because|without|due to|since|as)\b`;
/** Matches "the comparison" in "Unable to complete the comparison without prices", unless a verb makes it a subject. */
const SOME_WORK = String.raw`(?:the|this|that|your)(?: (?!(?:is|are|was|were)\b)[\w-]+){1,4}`;

const OPENINGS = [
  `(?:${APOLOGY})?${I_CANNOT}`,
  `${APOLOGY}${UNABLE}`,
  `${UNABLE}(?: ${THE_TASK})?(?:${CLAUSE_ENDS}|${BECAUSE})`,
  `${UNABLE} ${SOME_WORK}(?::|${BECAUSE})`,
  "(?:(?:很?抱歉|对不起)[，,。]?(?:由于|我)?|我)(?:信息不足|无法完成)",
  String.raw`(?:由于)?信息不足(?:[*_]*(?:[：:。.！!\n]|$)|[，,]?(?:我|暂时?|目前)?(?:无法|不能|请))`,
  String.raw`无法完成(?:[此该这本你您][个项的]?)?(?:子?任务|请求|步骤)?[*_]*(?:[：:，,。.！!\n]|$)`,
];
const REFUSAL = new RegExp(String.raw`^[\s*#_>]*(?:${OPENINGS.join("|")})`, "i");

export function isRefusal(reply: string): boolean {
  return REFUSAL.test(reply);
}
