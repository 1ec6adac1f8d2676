"""A real single-node SLURM with two stand-in GPUs, in namespaces that have loopback alone."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

_PROGRAMS = ("slurmctld", "slurmd", "sbatch", "munged", "unshare", "nsenter", "ip")
_CONFIG = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0
GresTypes=gpu
StateSaveLocation=/run/slurm/state
SlurmdSpoolDir=/run/slurm/spool
SlurmctldPidFile=/run/slurm/slurmctld.pid
SlurmdPidFile=/run/slurm/slurmd.pid
SlurmctldLogFile={folder}/slurmctld.log
SlurmdLogFile={folder}/slurmd.log
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 RealMemory=64000 Gres=gpu:standin:2
PartitionName=short Nodes=localhost Default=YES
PartitionName=cpus Nodes=localhost
PartitionName=gpus Nodes=localhost
"""
_START = """
ip link set lo up
# With 127.0.0.1 alone, glibc says that there is no IPv4, and SLURM resolves no address.
ip address add 127.0.0.2/8 dev lo
mount -t tmpfs tmpfs /run/munge
mount -t tmpfs tmpfs /run/slurm
mount --bind . /etc/slurm
mkdir /run/slurm/state /run/slurm/spool
mknod /run/slurm/gpu0 c 1 3
mknod /run/slurm/gpu1 c 1 3
head -c 128 /dev/urandom > /run/munge/key
chmod 600 /run/munge/key
munged --force --key-file /run/munge/key --log-file /run/munge/log --seed-file /run/munge/seed
slurmctld
slurmd -N localhost
until sinfo --noheader | grep -q idle; do sleep 0.2; done
touch ready
while true; do sleep 600; done
"""


def require_namespaces():
    if not shutil.which("unshare") or subprocess.run(["unshare", "--net", "true"]).returncode:
        pytest.skip("no network namespace can be made here, which needs Linux and root")


def wait_for(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return found


@contextmanager
def cluster(folder):
    """Yields the prefix that runs a command on its login node."""
    require_namespaces()
    if missing := [name for name in _PROGRAMS if not shutil.which(name)]:
        pytest.skip(f"SLURM cannot be started without {', '.join(missing)}")
    folder.mkdir()
    (folder / "slurm.conf").write_text(_CONFIG.format(folder=folder))
    (folder / "gres.conf").write_text("Name=gpu Type=standin File=/run/slurm/gpu[0-1]\n")
    for mount_point in ("/run/munge", "/run/slurm"):
        Path(mount_point).mkdir(exist_ok=True)
    # The daemons end with the first process of their pid namespace.
    isolated = ["unshare", "--net", "--mount", "--pid", "--kill-child", "--mount-proc"]
    holder = subprocess.Popen([*isolated, "bash", "-ec", _START], cwd=folder)
    try:
        wait_for(lambda: (folder / "ready").exists() or holder.poll() is not None, 90)
        assert holder.poll() is None, "SLURM did not start"
        namespaces = f"/proc/{holder.pid}/ns"
        yield [
            "nsenter",
            f"--net={namespaces}/net",
            f"--mount={namespaces}/mnt",
            f"--pid={namespaces}/pid_for_children",
            f"--wdns={os.fspath(folder.parent)}",
        ]
    finally:
        holder.kill()
        holder.wait()


# Without accounting, the plugin's usual `sacct` never sees a job end.
POLLING = [
    *("--slurm-status-command", "squeue"),
    *("--slurm-init-seconds-before-status-checks", "1"),
    *("--seconds-between-status-checks", "1"),
]


def submitted(login, rule):
    """The rule's jobs, each as the fields that SLURM shows."""
    shown = subprocess.check_output([*login, "scontrol", "show", "job", "--oneliner"], text=True)
    jobs = [dict(each.partition("=")[::2] for each in line.split()) for line in shown.splitlines()]
    return [job for job in jobs if job.get("Comment", "").startswith(f"rule_{rule}")]
