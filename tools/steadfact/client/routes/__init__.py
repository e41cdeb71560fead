"""Every route, written once. The service checks the arguments, and supplies the default of any that is None."""

from steadfact.client.routes.forgetting import Forgetting
from steadfact.client.routes.operating import Operating
from steadfact.client.routes.planning import Planning
from steadfact.client.routes.recalling import Recalling
from steadfact.client.routes.remembering import Remembering


class Routes(Remembering, Recalling, Forgetting, Planning, Operating):
    pass
