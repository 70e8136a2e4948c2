import type { components as read } from "./read.gen.js";
import type { components as write } from "./write.gen.js";

/** Every schema of write.yaml, as in `WriteSchemas["Quote"]`. */
export type WriteSchemas = write["schemas"];
/** Every schema of read.yaml, as in `ReadSchemas["Entry"]`. */
export type ReadSchemas = read["schemas"];

export type Transfer = WriteSchemas["Transfer"];
export type TransferRequest = WriteSchemas["TransferRequest"];
export type StandingOrder = WriteSchemas["StandingOrder"];
export type StandingOrderRequest = WriteSchemas["StandingOrderRequest"];
export type Account = ReadSchemas["Account"];
export type Balance = ReadSchemas["Balance"];
