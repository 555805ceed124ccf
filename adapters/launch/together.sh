# shellcheck shell=sh disable=SC2154

# _bg_together INDEX...: run the functions _bg_partINDEX side by side, until all have succeeded or one has failed.
_bg_together() {
    exec 6<&0 7>&1
    {
        for _bg_index; do
            { ("_bg_part$_bg_index") <&6 >&7 6<&- 7>&-; echo $?; } &
        done
    } | while read -r _bg_status; do [ "$_bg_status" = 0 ] || exit "$_bg_status"; done && exit
    _bg_status=$?
    _bg_signal TERM $$ "$_bg_job"
    exit $_bg_status
}
