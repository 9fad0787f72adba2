#!/bin/bash
# sbatch scripts/annotate.slurm MODEL TEXTS --output FOUND.jsonl
# Every node needs this environment, this folder and the model, at the same paths.
#SBATCH --ntasks=16
#SBATCH --cpus-per-task=2
#SBATCH --mem-per-cpu=2G
#SBATCH --requeue
set -eu

# A scheduler runs whatever it is sent, so only holders of this key may reach it.
keys=$(mktemp -d "$PWD/.dask-XXXXXX")
trap 'kill $(jobs -p) 2>/dev/null; rm -r "$keys"' EXIT
openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=dask -days 30 \
  -keyout "$keys/key.pem" -out "$keys/cert.pem" 2>/dev/null
tls=DASK_DISTRIBUTED__COMM__TLS
export DASK_DISTRIBUTED__COMM__REQUIRE_ENCRYPTION=true "${tls}__CA_FILE=$keys/cert.pem"
for role in SCHEDULER WORKER CLIENT; do
  export "${tls}__${role}__CERT=$keys/cert.pem" "${tls}__${role}__KEY=$keys/key.pem"
done

address="tls://$(hostname):$((20000 + SLURM_JOB_ID % 10000))"
dask scheduler --host "$address" --no-dashboard --dashboard-address 127.0.0.1:0 &
srun dask worker "$address" --nthreads "$SLURM_CPUS_PER_TASK" --memory-limit 0 \
  --no-dashboard --dashboard-address 127.0.0.1:0 &
fewner annotate "$@" --scheduler "$address"
