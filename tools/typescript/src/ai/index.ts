export { steadfact } from "./middleware.ts";
export { flush } from "./outbox.ts";
export type { MemoryOptions } from "./turn.ts";
