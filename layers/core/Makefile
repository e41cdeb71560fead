# Run by `sam build`, in a copy of this folder.
build-CoreLayer:
	python3 "$$(dirname "$(strip $(MAKEFILE_LIST))")/../../scripts/build_layer.py" steadfact_core "$(ARTIFACTS_DIR)"
