#!/bin/sh
# qsub, qstat and qdel, by the name that this is called under. Jobs are files in $MOCK_PBS.
# Each submission takes its fate from the next line of $MOCK_PBS/fates: run, kill or queue.
for last; do :; done
job=$MOCK_PBS/$last
case ${0##*/} in
  qsub)
    echo "$*" >>"$MOCK_PBS/submitted"
    number=$(($(wc -l <"$MOCK_PBS/submitted")))
    job=$MOCK_PBS/$number.pbs
    case $(sed -n "${number}p" "$MOCK_PBS/fates") in
      run) sh "$last" >"$job.log" 2>&1; printf 'job_state = F\nExit_status = %s\n' $? ;;
      kill) printf 'job_state = F\nExit_status = 271\n' ;;
      *) echo 'job_state = Q' ;;
    esac >"$job"
    echo "$number.pbs"
    ;;
  qstat)
    echo "$last" >>"$MOCK_PBS/asked"
    if [ -e "$MOCK_PBS/down" ]; then
      echo "qstat: cannot connect to server pbs (errno=15010)" >&2; exit 255
    elif [ ! -e "$job" ]; then
      echo "qstat: Unknown Job Id $last" >&2; exit 153
    elif [ "$1" != -x ] && grep -q 'job_state = F' "$job"; then
      echo "qstat: $last Job has finished, use -x or -H to obtain historical job information" >&2
      exit 35
    fi
    echo "Job Id: $last"
    sed 's/^/    /' "$job"
    ;;
  qdel) printf '%s\n' "$@" >>"$MOCK_PBS/cancelled" ;;
esac
