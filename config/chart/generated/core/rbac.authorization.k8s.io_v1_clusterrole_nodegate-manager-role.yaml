apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: nodegate
  name: nodegate-manager-role
rules:
- apiGroups:
  - ""
  resources:
  - nodes
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - apiextensions.k8s.io
  resources:
  - customresourcedefinitions
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - authentication.k8s.io
  resources:
  - tokenreviews
  verbs:
  - create
- apiGroups:
  - authorization.k8s.io
  resources:
  - subjectaccessreviews
  verbs:
  - create
- apiGroups:
  - bootstrap.cluster.x-k8s.io
  - controlplane.cluster.x-k8s.io
  - infrastructure.cluster.x-k8s.io
  resources:
  - '*'
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - cluster.x-k8s.io
  resources:
  - clusterclasses
  - clusters
  - machinedeployments
  - machinepools
  - machines
  - machinesets
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - karpenter.k8s.aws
  resources:
  - ec2nodeclasses
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - karpenter.sh
  resources:
  - nodeclaims
  - nodepools
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - nodegate.io
  resources:
  - blueprintreports
  - nodeclassreports
  - nodegroupmonitors
  - topologyreports
  verbs:
  - create
  - delete
  - get
  - list
  - watch
- apiGroups:
  - nodegate.io
  resources:
  - blueprintreports/status
  - fleetreports/status
  - launchclasses/status
  - nodeclassreports/status
  - nodegroupmonitors/status
  - nodepolicies/status
  - topologyreports/status
  verbs:
  - update
- apiGroups:
  - nodegate.io
  resources:
  - fleetreports
  verbs:
  - create
  - get
  - list
  - watch
- apiGroups:
  - nodegate.io
  resources:
  - launchclasses
  - nodepolicies
  verbs:
  - get
  - list
  - watch
