# shellcheck shell=sh disable=SC2016,SC2154

# _bg_variables INDEX: print shell text that gives Slurm's variables the values of one component. The job's id
# stays, since srun takes no other.
_bg_variables() {
    echo 'unset SRUN_CPUS_PER_TASK $(env | grep -o "^SLURM_[A-Z0-9_]*" | grep -v "^SLURM_CONF\|^SLURM_JOB_*ID$")'
    env | sed -n "/'/d; /^SLURM_JOB_ID_/d; s/^\(SLURM_[A-Z0-9_]*\)_HET_GROUP_$1=\(.*\)/export \1='\2'/p"
    echo 'export SLURM_NODELIST="$SLURM_JOB_NODELIST" SLURM_NNODES="$SLURM_JOB_NUM_NODES"'
}

# _bg_shim FOLDER INDEX: a plain srun, also the one that mpirun calls, would start on the first component.
_bg_shim() {
    _bg_new=$(mkdir -p "$1" && mktemp "$1/XXXXXX") &&
        printf '#!/bin/sh\nexec "$BATCHGATE_SRUN" --het-group=%s --overlap "$@"\n' "$2" >"$_bg_new" &&
        chmod 700 "$_bg_new" && mv "$_bg_new" "$1/srun" && [ -x "$1/srun" ]
}

# _bg_component INDEX TEXT: run shell text once, on a component's first host, as if that were a job of its own.
_bg_component() {
    export BATCHGATE_SRUN _bg_shims="$_bg_root/components/$1"
    BATCHGATE_SRUN=$(command -v srun) || _bg_fail "srun was not found in PATH."
    _bg_shim "$_bg_shims" "$1" || _bg_fail "Cannot keep a program in $_bg_shims."
    _bg_own=$(_bg_variables "$1")
    eval "$_bg_own"
    unset SLURM_CPUS_PER_TASK
    printf '%s\n' "$_bg_own" '[ -z "$SLURM_CPUS_PER_TASK" ] || export SRUN_CPUS_PER_TASK="$SLURM_CPUS_PER_TASK"' \
        '_bg_adjust() { PATH=$_bg_shims:$PATH; }' "$2" |
        srun --het-group="$1" --nodes=1 --ntasks=1 --overlap --quiet --export=ALL /bin/sh -c 'eval "$(cat)"'
}
