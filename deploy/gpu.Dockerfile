# After deploy/Dockerfile: docker build -f deploy/gpu.Dockerfile -t humaninv-gpu .
# CUDA's libraries come from PyPI. The host needs NVIDIA's driver and container toolkit.
FROM humaninv

USER root
# The CPU and GPU builds of onnxruntime share a folder, so the GPU build is written last.
RUN --mount=target=/source pip install --no-cache-dir '/source[gpu]' \
    && pip install --no-cache-dir --force-reinstall --no-deps onnxruntime-gpu

USER humaninv
ENV HUMANINV_DEVICE=cuda
CMD ["worker", "--extractors", "0", "--scorers", "1"]
