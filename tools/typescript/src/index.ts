export { Steadfact } from "./client.ts";
export {
  BadInput,
  Conflict,
  Forbidden,
  NotAdmitted,
  NotFound,
  SteadfactError,
  StillRunning,
  TaskFailed,
  Unauthenticated,
  Unavailable,
} from "./errors.ts";
export type { Settings } from "./transport.ts";
export type * from "./types.ts";
