"""Runs each notebook in a Jupyter kernel of its own, forked from a process that has imported the slow libraries.

Importing them takes longer than most notebooks do. The package itself, and whatever asks on import whether it is in
a notebook (matplotlib, tqdm.auto), is left for the notebook to import.
"""

import multiprocessing
import os
import sys

from ipykernel.kernelapp import IPKernelApp
from jupyter_client.provisioning import LocalProvisioner
from nbclient import NotebookClient

SLOW = ["ipykernel.kernelapp", "nbclient", "pandas", "scipy.stats", "torch", "torch._dynamo"]


def serve(arguments, folder, environment):
    os.setsid()  # so that the kernel and its children can be stopped together
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    IPKernelApp.launch_instance(arguments, parent_handle=os.getppid())


class Fork:
    """The part of `subprocess.Popen` that a provisioner uses."""

    stdin = None
    stdout = None
    stderr = None

    def __init__(self, *arguments):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(SLOW)
        self.process = context.Process(target=serve, args=arguments)
        self.process.start()

    def poll(self):
        return self.process.exitcode

    def wait(self):
        self.process.join()
        return self.poll()

    def send_signal(self, number):
        os.kill(self.process.pid, number)


class ForkingProvisioner(LocalProvisioner):
    async def launch_kernel(self, cmd, **options):
        arguments = cmd[cmd.index("-f") :]  # those of the kernel, without the command that would start Python
        self.process = Fork(arguments, options["cwd"], options["env"])
        self.pid = self.process.process.pid
        self.pgid = self.pid
        return self.connection_info


def execute(notebook, folder, timeout=300):
    client = NotebookClient(notebook, timeout=timeout, resources={"metadata": {"path": folder}})
    if sys.platform == "linux":  # elsewhere, forking after these imports is unsafe or impossible
        manager = client.create_kernel_manager()
        manager.provisioner = ForkingProvisioner(kernel_spec=manager.kernel_spec, parent=manager)
    client.execute()
