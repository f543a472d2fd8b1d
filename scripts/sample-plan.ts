/** A planner's reply and the outcomes that follow it, written to show the page in screenshots. */
export const SAMPLE_GOAL = "Compare Milvus, Qdrant and pgvector for a team of four, and recommend one.";

const subtask = (id: string, name: string, description: string, expectedOutcome: string, dependsOn: string[]) => ({
  id,
  name,
  dependsOn,
  description,
  expectedOutcome,
});

const assess = (product: string) =>
  subtask(
    product.toLowerCase(),
    `Assess ${product}`,
    `Weigh ${product} against each criterion, with its strengths and its catches.`,
    "A verdict on every criterion",
    ["criteria"],
  );

export const SAMPLE_REPLY = JSON.stringify({
  name: "Choose a vector database",
  subtasks: [
    subtask("criteria", "Set the criteria", "List what matters most to a team of four.", "Five ranked criteria", []),
    ...["Milvus", "Qdrant", "pgvector"].map(assess),
    subtask("upkeep", "Estimate the upkeep", "Judge the weekly hours that each takes to run.", "Hours for each", [
      "criteria",
    ]),
    subtask("pick", "Recommend one", "Choose, and say what would change the choice.", "One choice, with reasons", [
      "milvus",
      "qdrant",
      "pgvector",
      "upkeep",
    ]),
  ],
  summary: "Agree on criteria, assess the three side by side, then choose.",
  assumptions: ["Under ten million vectors", "The team already runs PostgreSQL"],
});

export const SAMPLE_OUTCOMES: Record<string, string> = {
  "Set the criteria": "Upkeep comes first, then filtering, recall, cost and room to grow.",
  "Assess Milvus": "Built for billions of vectors, with more moving parts than four people want.",
  "Assess Qdrant":
    "**Upkeep.** One binary, with snapshots built in.\n\n**Filtering.** Its strongest point: payload filters apply during the search, so recall holds up when a filter is narrow.\n\n**Cost.** A second store to keep in step with",
  "Assess pgvector": "No new service to run, and vectors sit beside the rows that they describe, so one query can",
  "Estimate the upkeep": "About an hour a week for pgvector, two for Qdrant and five for Milvus.",
  "Recommend one": `# Use pgvector

You already run PostgreSQL, so it adds no service, no second backup and no sync job.

| | pgvector | Qdrant | Milvus |
|---|---|---|---|
| Upkeep | Lowest | Low | High |
| Filtering | SQL | Best | Good |
| Room to grow | Millions | Hundreds of millions | Billions |

## What would change this

- **Narrow filters on most queries.** Move to Qdrant.
- **Far more than ten million vectors.** Benchmark Qdrant and Milvus on your own data.`,
};
