# shellcheck shell=sh disable=SC2154
# One step of staging, as the job's owner. The mark is its lock and its memory: a step that outlived
# a gateway is waited for, and one that is done is not done again.
mark=$1 verb=$2 from=$3 to=$4 flag=$5 seal=$6 folder=$7 needs_content=$8
umask 077

fail() {
    echo "$1" >&2
    exit "${2:-1}"
}

note() {
    state=$1 offset=$2
    echo "$1 $2" >&9
}

make_folder() {
    [ -d "$1/" ] || mkdir -p -- "$1" || exit
}

undo() {
    if [ "$state" = appending ] && [ -n "$locked" ]; then truncate -s "$offset" -- "$to" && : >"$mark"; fi
    if [ -e "$part" ]; then
        [ "$state" != ready ] || : >"$mark"
        rm -f -- "$part"
    fi
}

# Reading the folder makes NFS forget that the name was absent.
find_source() {
    [ -e "$from" ] || ls -f -- "${from%/*}/" >/dev/null 2>&1
    [ -e "$from" ] || stat -L -c '' -- "$from" >/dev/null || exit 3
    [ -f "$from" ] || [ -d "$from" ] || fail "It is a FIFO, socket or device" 5
    [ -z "$needs_content" ] || [ -d "$from" ] || [ -s "$from" ] || exit 4
}

# What is in the way fails a delivery, and is used as it is by a job that wanted it as input.
give_way() {
    [ -e "$to" ] || [ -L "$to" ] || return 0
    case $flag in
    keep) exit 0 ;;
    refuse) fail "It exists, and creationFlag is dontOverwrite" 5 ;;
    esac
}

aim_at_file() {
    case $to in */ | */.) fail "Is a directory" ;; esac
    [ ! -d "$to" ] || fail "Is a directory"
    [ ! -e "$to" ] || [ -f "$to" ] || fail "It is a FIFO, socket or device" 5
    make_folder "${to%/*}"
    part=${to%/*}/.batchgate-${mark##*/}.part
    [ "$state" != ready ] || return 0
    give_way
    if [ -e "$part" ] || [ -L "$part" ]; then rm -f -- "$part"; fi
}

put_in_place() {
    [ "$state" = ready ] || note ready || exit
    [ -e "$part" ] || return 0
    case $flag in
    keep | refuse)
        mv -nT -- "$part" "$to"
        [ ! -e "$part" ] || { give_way && exit 1; }
        ;;
    *) mv -fT -- "$part" "$to" || exit ;;
    esac
}

# has_part FILE LENGTH: whether the destination holds that much of the file at the noted offset.
has_part() {
    cmp -s -i "0:$offset" -n "$2" -- "$1" "$to"
    case $? in 0) return 0 ;; 1) return 1 ;; *) fail "An earlier append cannot be checked" ;; esac
}

append() {
    exec 8>>"$to"
    flock 8 2>/dev/null
    size=$(stat -c %s - <&8) || exit
    if [ "$state" = appending ] && [ "$size" -gt "$offset" ]; then
        has_part "$1" "$(stat -L -c %s -- "$1")" && return
        if has_part "$1" $((size - offset)); then truncate -s "$offset" -- "$to" && size=$offset || exit; fi
    fi
    note appending "$size" || exit
    locked=1
    cat -- "$1" >&8 || exit
}

# With no umask, cp gives each copy its source's mode.
copy_folder() {
    [ "$flag" != append ] || fail "A folder cannot be appended" 5
    [ "$state" = begun ] || give_way
    note begun && make_folder "$to" || exit
    { command exec 8<"$to/." && flock 8; } 2>/dev/null # The members of an array may merge into one folder.
    umask 0
    find "$from/" -mindepth 1 -maxdepth 1 -exec cp -RP --remove-destination -t "$to/" -- {} + || exit
}

copy_file() {
    case $to in */ | */.) make_folder "${to%/*}" ;; esac
    [ ! -d "$to" ] || to=${to%/}/${from##*/}
    ! is_same || return 0
    aim_at_file
    if [ "$flag" = append ]; then append "$from"; else
        umask 0
        [ "$state" = ready ] || cp -RHT -- "$from" "$part" || exit
        put_in_place
    fi
}

is_same() {
    # shellcheck disable=SC3013
    [ "$from" -ef "$to" ]
}

copy() {
    find_source
    if [ ! -d "$from" ]; then copy_file; elif ! is_same; then copy_folder; fi
}

receive() {
    [ -z "$from" ] || find_source
    aim_at_file
    if [ "$state" != ready ]; then
        echo go
        receive_sealed "$part" "$seal" || exit
        [ ! -f "$to" ] || chmod --reference="$to" -- "$part" || exit
    fi
    if [ "$flag" = append ]; then append "$part"; else put_in_place; fi
}

send() {
    find_source
    echo go
    read -r answer
    [ "$answer" = "$seal" ] || exit
}

make_executable() {
    [ ! -f "$to" ] || [ -x "$to" ] || chmod u+x -- "$to" || exit
}

# A file that is its own delivered copy stays.
delete() {
    [ ! -f "$from" ] || [ ! -d "$to" ] || to=$to/${from##*/}
    is_same || rm -rf --one-file-system -- "$from" || exit
}

make_folder "${mark%/*}"
exec 9>>"$mark"
flock 9 2>/dev/null
while read -r word number; do state=$word offset=$number; done <"$mark"
[ "$state" != "done" ] || exit 0
trap undo EXIT
trap 'exit 1' TERM PIPE
[ -z "$folder" ] || make_folder "$folder"
"$verb"
note "done"
