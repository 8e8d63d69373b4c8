"""JupyterHub for a class on one Linux server. Each learner is a Unix account in the group "gclab"."""

import os
import pwd
import sys

from jupyterhub.spawner import Spawner

c = get_config()  # noqa: F821 (JupyterHub provides it)

# Passwords cross this port, so it stays on loopback. Put a web server with TLS in front of it.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"

c.JupyterHub.authenticator_class = "pam"
c.PAMAuthenticator.allowed_groups = {"gclab"}
# Leaving the group ends access. Otherwise anyone who had once logged in would stay allowed.
c.Authenticator.allow_existing_users = False


def home(spawner: Spawner) -> str:
    return pwd.getpwnam(spawner.user.name).pw_dir


c.JupyterHub.spawner_class = "localprocess"
c.Spawner.pre_spawn_hook = lambda spawner: os.chmod(home(spawner), 0o700)
c.Spawner.cmd = ["gclab-start", "jupyterhub-singleuser"]
c.Spawner.environment = {
    "GCLAB_SEED_CACHE": f"{sys.prefix}/share/gclab/go-build",
    # The usual folder would make a socket's path too long for some user names.
    "JUPYTER_RUNTIME_DIR": lambda spawner: f"{home(spawner)}/.jupyter/run",
    "PYTHONNOUSERSITE": "1",
}
# All servers share the hub's web origin, so a learner must not be able to change what theirs serves.
c.Spawner.disable_user_config = True
c.Spawner.args = [
    # Any local user can read a kernel's output from a TCP port. Unix sockets stay in the home folder.
    "--KernelManager.transport=ipc",
    "--MappingKernelManager.cull_idle_timeout=3600",
    "--ServerApp.shutdown_no_activity_timeout=3600",
]
# A whole class may log in within the same minute.
c.Spawner.start_timeout = c.Spawner.http_timeout = 300
