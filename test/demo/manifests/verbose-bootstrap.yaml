apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata:
  name: bootstrap
  namespace: fleet
spec:
  template:
    metadata:
      labels: {inner: a, from: template}
      annotations: {inner: a, from: template}
    spec:
      verbosity: 4 # was 2
