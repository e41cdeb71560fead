# Run by `sam build`, in a copy of this folder.
build-JudgeLayer:
	python3 "$$(dirname "$(strip $(MAKEFILE_LIST))")/../../scripts/build_layer.py" steadfact_judge "$(ARTIFACTS_DIR)"
