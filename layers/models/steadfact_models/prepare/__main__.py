"""`python -m steadfact_models.prepare [encoder] [judge] [reranker]`"""

import sys

from steadfact_models.catalog import MODELS
from steadfact_models.prepare import prepare
from steadfact_models.store import ModelStore, ModelUnavailable

try:
    prepare(ModelStore(), sys.argv[1:] or MODELS)
except (ModelUnavailable, ValueError) as error:
    sys.exit(str(error))
