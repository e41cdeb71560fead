"""The client, with its replies and errors. These names are public; the modules that hold them are not."""

from steadfact.client.clients import AsyncSteadfact, Steadfact
from steadfact.client.errors import (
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
)
from steadfact_core.plans.schemas import History, Plan, ToolExchange
from steadfact_core.schemas.exports import Imported
from steadfact_core.schemas.operating import Change, ChangePage, Review, User, UserTask
from steadfact_core.schemas.replies import (
    Assessment,
    Context,
    Decision,
    Hit,
    Memory,
    Message,
    Preview,
    Receipt,
    Task,
    Usage,
    UserProfile,
    Version,
)

__all__ = [
    "Assessment",
    "AsyncSteadfact",
    "BadInput",
    "Change",
    "ChangePage",
    "Conflict",
    "Context",
    "Decision",
    "Forbidden",
    "History",
    "Hit",
    "Imported",
    "Memory",
    "Message",
    "NotAdmitted",
    "NotFound",
    "Plan",
    "Preview",
    "Receipt",
    "Review",
    "Steadfact",
    "SteadfactError",
    "StillRunning",
    "Task",
    "TaskFailed",
    "ToolExchange",
    "Unauthenticated",
    "Unavailable",
    "Usage",
    "User",
    "UserProfile",
    "UserTask",
    "Version",
]
