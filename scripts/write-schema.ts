import { writeFileSync } from "node:fs";
import { planJsonSchema } from "../src/plan/schema";

writeFileSync("public/plan.schema.json", `${JSON.stringify(planJsonSchema(), null, 2)}\n`);
