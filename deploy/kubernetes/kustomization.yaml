# The two services, with a Deployment for each role. PostgreSQL, Redis, Kafka, an
# Ingress and the three Secrets are yours to provide: see docs/operate/deploying.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: wonjang
labels:
  - pairs: {app.kubernetes.io/part-of: wonjang}
    includeTemplates: true

resources:
  - migrate.yaml
  - write-api.yaml
  - write-ops.yaml
  - write-relay.yaml
  - write-worker.yaml
  - read-api.yaml
  - read-projector.yaml

# What the roles have in common.
patches:
  - {path: common/pod.yaml, target: {kind: Deployment}}
  - {path: common/write-service.yaml, target: {kind: Deployment, name: write-.*}}
  - {path: common/read-service.yaml, target: {kind: Deployment, name: read-.*}}

images:
  - {name: wonjang/write-service, newTag: dev}
  - {name: wonjang/read-service, newTag: dev}

configMapGenerator:
  - name: write-service
    literals:
      - WONJANG_KAFKA_BROKERS=kafka:9092
      - WONJANG_KEYS_DIR=/etc/wonjang/keys
      - WONJANG_LISTEN=0.0.0.0:8080
      - WONJANG_OPS_LISTEN=0.0.0.0:8082
      - WONJANG_NETWORK_LISTEN=0.0.0.0:8083
      - WONJANG_METRICS_LISTEN=0.0.0.0:9080
  - name: read-service
    literals:
      - WONJANG_KAFKA_BROKERS=kafka:9092
      - WONJANG_TOKEN_PUBLIC_KEY=/etc/wonjang/keys/token-public.pem
      - WONJANG_LISTEN=0.0.0.0:8081
      - WONJANG_METRICS_LISTEN=0.0.0.0:9081
