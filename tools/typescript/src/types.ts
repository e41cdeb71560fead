import type { components, operations } from "./schema.ts";

/** Every shape of the API, by its name in the OpenAPI document. */
export type Schemas = components["schemas"];

export type Assessment = Schemas["Assessment"];
export type Context = Schemas["Context"];
export type Hit = Schemas["Hit"];
export type Memory = Schemas["Memory"];
export type Message = Schemas["Message"];
export type NewMessage = Schemas["NewMessage"];
export type Plan = Schemas["Plan"];
export type Receipt = Schemas["Receipt"];
export type Task = Schemas["Task"];

/** A route, by its `operationId`. */
export type Operation = keyof operations;

type Json<Part> = Part extends { content: { "application/json": infer Shape } } ? Shape : never;
type Responses<Name extends Operation> = operations[Name]["responses"];

export type Body<Name extends Operation> = Json<operations[Name]["requestBody"]>;
export type Query<Name extends Operation> = NonNullable<operations[Name]["parameters"]["query"]>;
export type Reply<Name extends Operation> = Json<Responses<Name>[keyof Responses<Name>]>;

export interface Options {
  /** Ends the call, with its retries and its waiting. It then rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
}

export interface WriteOptions extends Options {
  /** Each call makes its own. Give one to make a write happen once across calls, such as a form sent twice. */
  idempotencyKey?: string | undefined;
}

export type Call<Name extends Operation> = WriteOptions &
  Pick<operations[Name]["parameters"], "path" | "query"> &
  ([Body<Name>] extends [never] ? { body?: never } : { body: Body<Name> });
