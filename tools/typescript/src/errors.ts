import type { Schemas, Task } from "./types.ts";

type Details = ErrorOptions & { status?: number };

/** Its message names the cause. */
export class SteadfactError extends Error {
  override name = "SteadfactError";
  /** The reply's HTTP status, if there was a reply. */
  readonly status: number | undefined;

  constructor(message: string, details: Details = {}) {
    super(message, details);
    this.status = details.status;
  }
}

/** 400, 413 or 422, or something that could not be sent at all. */
export class BadInput extends SteadfactError {
  override name = "BadInput";
}

/** 401. */
export class Unauthenticated extends SteadfactError {
  override name = "Unauthenticated";
}

/** 403. */
export class Forbidden extends SteadfactError {
  override name = "Forbidden";
}

/** 404. */
export class NotFound extends SteadfactError {
  override name = "NotFound";
}

/** 409. */
export class Conflict extends SteadfactError {
  override name = "Conflict";
}

/** The gate turned a memory away. */
export class NotAdmitted extends Conflict {
  override name = "NotAdmitted";
  readonly assessment: Schemas["NotAdmitted"];

  constructor(assessment: Schemas["NotAdmitted"]) {
    super(assessment.detail, { status: 409 });
    this.assessment = assessment;
  }
}

/** 429, 5xx or no reply, after any retries. A write may have landed all the same. */
export class Unavailable extends SteadfactError {
  override name = "Unavailable";
}

export class TaskFailed extends SteadfactError {
  override name = "TaskFailed";
  readonly task: Task;

  constructor(task: Task) {
    super(`task ${task.task_id} failed: ${task.error}`);
    this.task = task;
  }
}

/** The wait is over, and the task goes on. */
export class StillRunning extends SteadfactError {
  override name = "StillRunning";
  readonly task: Task;

  constructor(task: Task) {
    super(`task ${task.task_id} is still ${task.status}`);
    this.task = task;
  }
}

const BY_STATUS: Record<number, typeof SteadfactError> = {
  400: BadInput,
  401: Unauthenticated,
  403: Forbidden,
  404: NotFound,
  409: Conflict,
  413: BadInput,
  422: BadInput,
  429: Unavailable,
};

/** `body` is a problem document, unless a proxy answered, or some other server. */
export function refusal(status: number, body: object | undefined, host: string): SteadfactError {
  if (status === 409 && body && "findings" in body) return new NotAdmitted(body as Schemas["NotAdmitted"]);
  const detail = body && "detail" in body && typeof body.detail === "string" ? body.detail : undefined;
  const Kind = BY_STATUS[status] ?? (status >= 500 ? Unavailable : SteadfactError);
  return new Kind(detail ?? `${host} answered ${status}`, { status });
}
