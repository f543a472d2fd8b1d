import { t, tc } from "../../../../base/i18n";
import type { Draft } from "./draft";

const situation = () => tc("input", "situation");

const assessment = (product: string) => ({
  id: product.toLowerCase(),
  name: t("Assess {product}", { product }),
  description: t("Weigh {product} against each criterion, with its strengths and its catches. Quote no benchmark.", {
    product,
  }),
  expectedOutcome: t("A verdict on every criterion"),
  dependsOn: ["criteria"],
});

export const vectorDatabasesDraft = (): Draft => ({
  description: t("Compare Milvus, Qdrant and pgvector for a team of four, and recommend one."),
  expectedOutcome: t("One recommendation, its reasons, and what would change it"),
  summary: t("Agree on criteria, assess the three side by side, then choose."),
  assumptions: [t("The team hosts it themselves"), t("The choice is tried on real queries before it is final")],
  inputs: {
    [situation()]: t(`Four developers, and nobody on operations full time.
We already run PostgreSQL, with backups and a replica.
We want search over 2 million passages of help articles, growing to perhaps 5 million.
Embeddings have 768 dimensions. Most queries filter by language and product.`),
  },
  subtasks: [
    {
      id: "criteria",
      name: t("Set the criteria"),
      description: t("List what matters most in this team's situation, with the facts that make it matter."),
      expectedOutcome: t("Four ranked criteria"),
      consumes: [situation()],
      complexity: "low",
      outcome: t(`Upkeep comes first, then filtering, freshness and room to grow.

1. **Upkeep.** Four developers run everything, and PostgreSQL is what they know.
2. **Filtering.** Most queries are limited to one language and product.
3. **Freshness.** An edited or deleted article must leave the results at once.
4. **Room to grow.** From 2 to 5 million vectors, of 768 dimensions each.`),
    },
    {
      ...assessment("Milvus"),
      outcome: t(`Built for billions of vectors, with more to run than four people want.

- **Upkeep.** Standalone fits one machine. A cluster runs on Kubernetes, with etcd and object storage beside it.
- **Filtering.** Filters on scalar fields narrow the search before it runs.
- **Freshness.** A second store, so every edit has to be copied to it.
- **Room to grow.** The most of the three, and far more than is needed here.`),
    },
    {
      ...assessment("Qdrant"),
      outcome: t(`Strong on filtered search, and simple for a separate service.

- **Upkeep.** One binary or container, with snapshots built in.
- **Filtering.** Payload filters apply during the search, so a narrow one still fills the page.
- **Freshness.** A second store, so every edit has to be copied to it.
- **Room to grow.** Quantization saves memory, and sharding and replication add machines.`),
    },
    {
      ...assessment("pgvector"),
      outcome: t(`No new service: the vectors sit beside the rows that they describe.

- **Upkeep.** An extension, covered by the backups and the replica that exist.
- **Filtering.** Plain SQL, but applied after an approximate index is scanned, so a narrow filter can return too few rows. Iterative scans, since 0.8.0, search on until there are enough.
- **Freshness.** An article and its vectors change in one transaction.
- **Room to grow.** It indexes up to 2,000 dimensions, or 4,000 at half precision, and shares the server with other queries.`),
    },
    {
      id: "size",
      name: t("Size the data"),
      description: t("Work out how much room the vectors take today and after growth. Show the arithmetic."),
      expectedOutcome: t("Gigabytes at full and half precision"),
      dependsOn: ["criteria"],
      consumes: [situation()],
      complexity: "low",
      outcome: t(`About 6 GB of vectors today and 15 GB after growth, which one machine can hold.

One vector is 768 × 4 bytes = 3,072 bytes. An index comes on top.

| Vectors | 32-bit | 16-bit |
|---|---|---|
| 2 million | 6.1 GB | 3.1 GB |
| 5 million | 15.4 GB | 7.7 GB |`),
    },
    {
      id: "pick",
      name: t("Recommend one"),
      description: t("Choose, compare the three in a table, and say what would change the choice."),
      expectedOutcome: t("One choice, with reasons"),
      dependsOn: ["milvus", "qdrant", "pgvector", "size"],
      complexity: "high",
      outcome: t(`# Use pgvector

You already run PostgreSQL, so it adds no service, no second backup and no job to keep two stores in step. Five million vectors take about 15 GB before indexing, or 8 GB at half precision, which one server can hold.

| | pgvector | Qdrant | Milvus |
|---|---|---|---|
| Upkeep | An extension | One service | One service, or a cluster |
| Filtering | After the index scan | During the search | Before the search |
| Freshness | Same transaction | Needs a sync job | Needs a sync job |
| Grows by | A larger server | Adding nodes | Adding nodes |

## Before you commit

1. Load the real passages and build an HNSW index.
2. Turn on \`hnsw.iterative_scan\`, which needs pgvector 0.8.0 or later.
3. Run your narrowest filters, and compare the results with an exact search.

## What would change this

- **Narrow filters miss results or are slow.** Move to Qdrant.
- **The vectors outgrow one server.** Try Qdrant and Milvus on your own data.`),
    },
  ],
});
