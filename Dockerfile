FROM python:3.13-slim AS build
ARG UV_COMPILE_BYTECODE=1
WORKDIR /src
COPY pyproject.toml README.md template.yaml requirements/dev.txt ./
COPY functions functions
COPY layers layers
COPY tools/steadfact tools/steadfact
RUN python -m venv .uv && .uv/bin/pip install --quiet --constraint dev.txt uv
RUN python -m venv --without-pip /opt/steadfact \
    && .uv/bin/uv pip install --quiet --python /opt/steadfact --constraints dev.txt ".[local,postgres]"

FROM python:3.13-slim
COPY --from=build /opt/steadfact /opt/steadfact
RUN mkdir /models /data && chown 10001:10001 /models /data
# HOME holds the data folder, which is used unless STEADFACT_DATABASE_URL is set.
ENV PATH=/opt/steadfact/bin:$PATH \
    HOME=/data \
    USER=steadfact \
    PYTHONUNBUFFERED=1 \
    STEADFACT_MODELS=/models \
    STEADFACT_HOST=0.0.0.0 \
    STEADFACT_LISTEN_PORT=8000
USER 10001:10001
WORKDIR /data
VOLUME /models /data
EXPOSE 8000
# The first start downloads and prepares the models.
HEALTHCHECK --start-period=15m --timeout=10s CMD python -c \
    "import httpx; httpx.get('http://127.0.0.1:$STEADFACT_LISTEN_PORT/health', trust_env=False).raise_for_status()"
ENTRYPOINT ["steadfact"]
CMD ["serve"]
