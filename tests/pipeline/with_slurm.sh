#!/usr/bin/env bash
# Starts a one-node SLURM, runs the arguments, and stops it. Meant for fresh network, mount, UTS
# and PID namespaces: it changes nothing outside them, and no process outlives it.
set -euo pipefail

hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo  # name lookup wants an address besides 127.0.0.1
mount -t tmpfs tmpfs /etc/slurm    # the executor plugin drops SLURM_CONF
mount -t tmpfs -o mode=755 tmpfs /run
mkdir /run/munge /run/slurm

cat > /etc/slurm/slurm.conf <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
StateSaveLocation=/run/slurm/state
SlurmdSpoolDir=/run/slurm/spool
SlurmctldLogFile=$PWD/slurmctld.log
SlurmdLogFile=$PWD/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=16 RealMemory=16000
PartitionName=main Nodes=ALL Default=YES State=UP
CONF
echo CgroupPlugin=cgroup/v1 > /etc/slurm/cgroup.conf

mungekey --create --keyfile /run/munge/key
munged --force --key-file /run/munge/key --log-file /run/munge/log --seed-file /run/munge/seed
slurmctld
slurmd
for _ in {1..60}; do
    [[ $(sinfo --noheader --format %T) == idle ]] && break
    sleep 0.5
done

status=0
"$@" || status=$?
scontrol shutdown
exit "$status"
