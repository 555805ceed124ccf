# shellcheck shell=sh disable=SC2154

# _bg_parts INDEX...: print this shell's pid, and then the status of each function _bg_partINDEX as it ends.
_bg_parts() {
    read -r _bg_self _bg_rest </proc/self/stat
    echo "$_bg_self"
    for _bg_index; do
        { ("_bg_part$_bg_index") <&6 >&7 6<&- 7>&-; echo $?; } &
    done
    wait # A scheduler that tracks processes by their parents could not suspend orphans.
}

_bg_first_failure() {
    read -r _bg_parent
    for _bg_index; do
        read -r _bg_status || exit 137 # The part was killed together with the shell that would have told.
        [ "$_bg_status" = 0 ] || { kill -s PIPE "$_bg_parent" 2>/dev/null; exit "$_bg_status"; }
    done
}

# _bg_together INDEX...: run the parts side by side, until all have succeeded or one has failed.
_bg_together() {
    exec 6<&0 7>&1
    _bg_parts "$@" | _bg_first_failure "$@" && exit
    _bg_status=$?
    _bg_signal TERM $$ "$_bg_job"
    exit $_bg_status
}
