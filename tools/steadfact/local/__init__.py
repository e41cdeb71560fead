"""The bundle on one machine: the real handlers, called by the routes in `template.yaml`. Not part of the public API."""
