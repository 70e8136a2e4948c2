# PostgreSQL, Redis, Kafka, an Ingress and the Secrets are yours to provide. Install one release in a namespace.

images:
  write: wonjang/write-service
  read: wonjang/read-service
  tag: "" # the chart's appVersion if empty
  pullSecrets: []

# Any WONJANG_ variable, and others such as SSL_CERT_FILE and AWS_REGION. Put those with a password in the service's Secret instead.
# Every value is text, so quote a number or a boolean. YAML would read a bank code of 020 as 16.
settings:
  both:
    WONJANG_KAFKA_BROKERS: kafka:9092
  write: {}
  read: {}

secrets:
  keys: keys           # the folder that `write-service init` filled
  migrate: migrate     # WONJANG_OWNER_DATABASE_URL
  write: write-service # WONJANG_DATABASE_URL and WONJANG_REDIS_URL
  read: read-service   # the same, with the read service's login
  # Optional. Their files appear in /etc/wonjang/files: a network file and its secrets, a policy, certificates.
  # The Job that runs the migrations gets writeFiles too.
  writeFiles: ""
  readFiles: ""
  tls: "" # of the type kubernetes.io/tls; with it, every listener speaks only TLS

serviceAccountName: "" # for a cloud's workload identity, as MSK's IAM needs

# Each role may also have resources of its own.
roles:
  write-api: {replicas: 2}
  write-ops: {replicas: 2}
  write-relay: {replicas: 2} # one publishes, and the rest stand by
  write-worker: {replicas: 2}
  read-api: {replicas: 2}
  read-projector: {replicas: 2} # more of them than partitions only stand by

resources:
  requests: {cpu: 250m, memory: 256Mi}
  limits: {memory: 1Gi}

podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []

# The workers share this volume. A busy bank adds about ten files and 8 MB a day.
checkpoints:
  size: 20Gi
  storageClassName: ""
  existingClaim: "" # a ReadWriteMany claim of your own, in place of one with that size and class

# Each list holds a NetworkPolicy's peers, such as {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ingress}}}.
# An empty list lets nobody in.
networkPolicy:
  enabled: true
  customers: [{namespaceSelector: {}}] # any pod, such as your Ingress's
  operators: []
  gateways: []
  metrics: []
  # What the pods may connect to. A list of your own replaces this one, so it must allow DNS too.
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - ports: [{port: 5432}, {port: 6379}, {port: 26379}, {port: 9092, endPort: 9098}, {port: 443}]
  extraEgress: [] # rules that are added to that list, such as {ports: [{port: 4318}]}
