FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv /opt/forensics && /opt/forensics/bin/pip install --no-cache-dir /source

FROM python:3.13-slim
COPY --from=build /opt/forensics /opt/forensics
RUN install -d -o 65532 -g 65532 /data
ENV PATH=/opt/forensics/bin:$PATH \
    HOME=/tmp \
    PYTHONUNBUFFERED=1 \
    FORENSICS_STORE=/data/store \
    XDG_CACHE_HOME=/data/cache \
    XDG_STATE_HOME=/data/state
USER 65532:65532
WORKDIR /data
ENTRYPOINT ["forensics"]
CMD ["collect"]
