# Run by `sam build`, in a copy of this folder.
build-ModelsLayer:
	python3 "$$(dirname "$(strip $(MAKEFILE_LIST))")/../../scripts/build_layer.py" steadfact_models "$(ARTIFACTS_DIR)"
