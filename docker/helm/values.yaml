# Values for the Zero to JupyterHub chart (4.4). Replace everything in CAPITALS; see docs/deployment.md.

hub:
  config:
    # The chart's own default accepts any name with any password.
    JupyterHub:
      authenticator_class: github
    GitHubOAuthenticator:
      client_id: CLIENT_ID
      client_secret: CLIENT_SECRET
      oauth_callback_url: https://HUB.EXAMPLE.EDU/hub/oauth_callback
      allowed_organizations: [CLASS_ORGANIZATION]
      scope: [read:org]

proxy:
  https:
    enabled: true
    hosts: [HUB.EXAMPLE.EDU]
    letsencrypt:
      contactEmail: TEACHER@EXAMPLE.EDU

singleuser:
  image:
    name: REGISTRY/gclab
    tag: TAG
  # From docker/test-class and docker/test-image; the figures are in docs/figures.md.
  memory:
    guarantee: 384M
    limit: 1G
  cpu:
    guarantee: 0.1
    limit: 2
  storage:
    capacity: 1Gi
  # The course needs no network. Allow nonPrivateIPs if learners should import other Go modules.
  networkPolicy:
    egressAllowRules:
      nonPrivateIPs: false

cull:
  timeout: 3600
