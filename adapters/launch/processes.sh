# shellcheck shell=sh

# _bg_processes ROOTS JOB_IDS [SPARED]: "pid cpu_ticks" for each process of some jobs. That is whatever
# descends from a root, is in a root's session, or is ours and bears a job's mark, less SPARED's subtree.
# Parents come first, so that a launch script knows of a signal before its program dies of it.
_bg_processes() {
    {
        _bg_files=/dev/null
        for _bg_each in /proc/[0-9]*; do
            # shellcheck disable=SC3067
            [ ! -O "$_bg_each" ] || _bg_files="$_bg_files $_bg_each/environ $_bg_each/limits"
        done
        # shellcheck disable=SC2086
        for _bg_each in $2; do
            printf 'BATCHGATE_JOB_ID=%s\n %d \n' "$_bg_each" "0x${_bg_each#j}"
        done | grep -lsF -f - $_bg_files
        grep -asH '' /proc/[0-9]*/stat
    } | awk -v roots=" $1 " -v spared="${3-}" '
        { split($0, path, "/"); pid = path[3] }
        path[4] == "environ" || path[4] == "limits" { marked[pid] = 1; next }
        { sub(/.*\) /, "") }
        NF < 40 || $1 == "Z" { next }
        { parent[pid] = $2; ticks[pid] = $12 + $13 + $14 + $15 }
        index(roots, " " pid " ") || index(roots, " " $4 " ") { marked[pid] = 1 }
        END {
            for (pid in parent) {
                ours = depth = 0
                for (p = pid; p in parent && p != spared && depth++ < 999; p = parent[p]) if (p in marked) ours = 1
                if (ours && p != spared) level[depth] = level[depth] pid " " ticks[pid] "\n"
            }
            for (depth = 1; depth <= 1000; depth++) printf "%s", level[depth]
        }'
}

# _bg_signal SIGNAL ROOTS JOB_IDS: signal those processes, but neither this shell nor its main shell.
# Fails if there were none.
_bg_signal() {
    read -r _bg_self _bg_rest </proc/self/stat
    _bg_none=1
    for _bg_pid in $(_bg_processes "$2" "$3" | cut -d ' ' -f 1); do
        case $_bg_pid in "$$" | "$_bg_self") continue ;; esac
        kill -s "$1" "$_bg_pid" 2>/dev/null && _bg_none=0
    done
    return $_bg_none
}

# _bg_repeat SIGNAL ROOTS JOB_IDS: again, for the children that were born meanwhile.
_bg_repeat() {
    _bg_signal "$@" && _bg_signal "$@" && _bg_signal "$@"
    return 0
}
