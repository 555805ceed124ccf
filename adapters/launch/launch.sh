# shellcheck shell=sh disable=SC2154,SC2086,SC2320,SC3045
# The generated part sets the _bg_ variables and defines _bg_program. Lines that start with @ go to the
# job's record, which is also this shell's stderr: only its message there tells SIGKILL from exit 137.

_bg_hint() {
    [ -z "$_bg_hints" ] || { set -C; true >"$_bg_hints$_bg_job.$1"; set +C; } 2>/dev/null
}

# Only one native job ever gets past this, and only once unless it is rerunnable.
_bg_claim() {
    _bg_record=$_bg_root/records/$_bg_job
    _bg_mine="@claim $_bg_tag $_bg_task $_bg_native"
    [ -d "$_bg_root/records" ] || (umask 077 && mkdir -p "$_bg_root/records")
    set -C
    echo "$_bg_mine" >"$_bg_record"
    _bg_won=$?
    set +C
    [ $_bg_won = 0 ] && return
    [ -n "$_bg_rerunnable" ] && read -r _bg_line <"$_bg_record" && [ "$_bg_line" = "$_bg_mine" ]
}

_bg_fail() {
    printf '@fail %s\n' "$1" >&9
    printf 'batchgate: %s\n' "$1" >&2
    exit "${2:-125}"
}

_bg_folder() {
    # Each level is named, since -m applies only to those. Resetting a umask would take a process more.
    # shellcheck disable=SC2174
    mkdir -p -m 700 "${_bg_dir%/*/*}" "${_bg_dir%/*}" "$_bg_dir"
}

# _bg_enter WORKING_DIRECTORY STDIN STDOUT STDERR
_bg_enter() {
    cd "$1" 2>/dev/null || _bg_fail "The working directory $1 does not exist or cannot be entered."
    exec <"$2" >>"$3" 2>>"$4"
}

# _bg_limit OPTION VALUE NAME: set at the last moment, since it would bind this shell too.
_bg_limit() {
    (ulimit "$1" "$2") 2>/dev/null || _bg_fail "The limit $3 is above what this host allows."
    _bg_limits="$_bg_limits ulimit $1 $2;"
}

_bg_script() {
    (umask 077 && printf %s "$_bg_text" >"$_bg_record.script") || _bg_fail "Cannot save the script."
}

_bg_find() {
    _bg_command=$1
    case $1 in
    */*) [ -f "$1" ] || _bg_fail "The command $1 was not found." 127 ;;
    *)
        _bg_rest=$PATH: # Not command -v, which finds builtins too.
        while [ -n "$_bg_rest" ]; do
            _bg_each=${_bg_rest%%:*}/$1 _bg_rest=${_bg_rest#*:}
            [ -f "$_bg_each" ] && [ -x "$_bg_each" ] && return
        done
        [ -f "./$1" ] || _bg_fail "The command $1 was not found in PATH or in the working directory." 127
        _bg_command=./$1
        ;;
    esac
    [ -x "$_bg_command" ] || _bg_fail "The command $1 is not executable." 126
}

# Linux ignores the limit on file locks, which makes it a mark that even a daemon without variables keeps.
_bg_run() {
    { ulimit -w $((0x${_bg_job#j})) || ulimit -x $((0x${_bg_job#j})); } 2>/dev/null
    echo @run >&9
    exec 9>&-
    eval "$_bg_limits"
    exec "$@"
}

_bg_stop() {
    echo "@limit $1" >&2
    kill -s TERM $$
    _bg_signal TERM $$ "$_bg_job"
    sleep 2
    _bg_repeat KILL $$ "$_bg_job"
}

# _bg_after SECONDS CAUSE: a job that kills its sleeps must not lift its limit.
_bg_after() {
    trap '' TERM
    _bg_left=$1
    until sleep $_bg_left; do
        read -r _bg_now _bg_rest </proc/uptime
        _bg_left=$((${_bg_began%.*} + $1 + 1 - ${_bg_now%.*}))
        [ $_bg_left -gt 0 ] || break
    done 2>/dev/null
    _bg_stop "$2"
}

_bg_watch_cpu() {
    trap '' TERM
    read -r _bg_self _bg_rest </proc/self/stat
    _bg_most=$(($1 * $(getconf CLK_TCK)))
    while sleep 1; do
        _bg_processes $$ "$_bg_job" "$_bg_self" | awk -v most=$_bg_most '{ sum += $2 } END { exit sum > most }' ||
            { [ $? = 1 ] && _bg_stop cpu_limit; }
    done
}

_bg_main() {
    cd / || exit 125
    trap '_bg_stopped=1' TERM
    [ -n "$_bg_job" ] && _bg_claim || exit 125
    exec 2>>"$_bg_record"
    read -r _bg_began _bg_rest </proc/uptime
    echo "@start $_bg_placement" >&2
    _bg_hint start

    if [ -n "$_bg_wallclock" ]; then _bg_after "$_bg_wallclock" wallclock_limit & fi
    if [ -n "$_bg_cpu" ]; then _bg_watch_cpu "$_bg_cpu" & fi
    if [ -n "$_bg_deadline" ]; then
        _bg_left=$((_bg_deadline - $(date +%s)))
        if [ $_bg_left -gt 0 ]; then _bg_after $_bg_left deadline & else
            echo "@limit deadline" >&2
            _bg_stopped=1
        fi
    fi

    # In the foreground: with & and wait, a signal to this shell would lose the status.
    if [ $_bg_stopped = 0 ]; then (exec 9>&2 && _bg_folder && _bg_program); fi
    _bg_status=$?

    times >&2
    read -r _bg_ended _bg_rest </proc/uptime
    echo "@exit $_bg_status $_bg_stopped $_bg_began $_bg_ended" >&2
    exec 2>/dev/null
    [ -z "$_bg_wallclock$_bg_cpu$_bg_deadline" ] || _bg_repeat KILL $$ "$_bg_job"
    _bg_hint end

    # The scheduler must see 0 only for a success, and never a status that it would act on.
    [ "$_bg_status$_bg_stopped" != 01 ] || exit 143
    case " $_bg_reserved " in *" $_bg_status "*) exit 1 ;; esac
    exit $_bg_status
}
