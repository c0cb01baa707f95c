#!/bin/sh
# Generate the gRPC stubs from the .proto files, into the folder given (default: proto). Run from the project's root.
set -eu
out=${1:-proto}
export PATH="${VENV:-.venv}/bin:$PATH"
python -m grpc_tools.protoc -I proto --python_out="$out" --grpc_python_out="$out" \
    --mypy_out="quiet:$out" --mypy_grpc_out="quiet:$out" proto/jurat_proto/*.proto
