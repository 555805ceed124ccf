#!/bin/sh
# Uploads a file, sorts it in a job, and prints the result. Needs curl, jq, BATCHGATE_URL and BATCHGATE_TOKEN.
set -eu

api() {
    path=$1
    shift
    # On a command line, every user of this machine could read the token.
    curl --silent --show-error --fail-with-body --header @/dev/fd/3 "$@" "$BATCHGATE_URL/v1/$path" 3<<EOF
Authorization: Bearer $BATCHGATE_TOKEN
EOF
}

session=drms/$(api drms | jq -er '.items[0].name')/sessions/default

printf 'pear\napple\nfig\n' | api "$session/files/curl/fruit.txt" --upload-file - >/dev/null

# shellcheck disable=SC2016  # The gateway expands the placeholder.
template='{"remoteCommand": "sort", "args": ["-o", "sorted.txt", "$SESSION_DIR$/curl/fruit.txt"]}'
job=$(api "$session/jobs" --header 'Content-Type: application/json' --data "$template" | jq -er .jobId)

while [ "$(api "jobs/$job/wait" | jq .timedOut)" = true ]; do :; done

api "jobs/$job/files/sorted.txt"
