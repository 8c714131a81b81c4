apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    controller-gen.kubebuilder.io/version: v0.21.0
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: nodegate
  name: fleetreports.nodegate.io
spec:
  group: nodegate.io
  names:
    categories:
    - nodegate
    kind: FleetReport
    listKind: FleetReportList
    plural: fleetreports
    singular: fleetreport
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Healthy")].status
      name: Healthy
      type: string
    - jsonPath: .status.nodes.registered
      name: Nodes
      type: integer
    - jsonPath: .status.nodes.unready
      name: Unready
      type: integer
    - jsonPath: .status.groups.total
      name: Groups
      type: integer
    - jsonPath: .status.groups.troubled
      name: Troubled
      type: integer
    - jsonPath: .status.reason
      name: Reason
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: FleetReport sums up every node and node group. There is one,
          named "cluster".
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          status:
            default:
              observedGeneration: 0
            description: The default keeps Flux and Argo CD from taking a new report
              for a ready one.
            properties:
              conditions:
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              current:
                description: Current is the sum, over all groups, of the nodes that
                  are past starting.
                format: int32
                type: integer
              groups:
                description: GroupCounts puts each node group in exactly one class.
                properties:
                  changing:
                    description: Changing groups are scaling up, starting nodes or
                      being deleted, with nothing amiss.
                    format: int32
                    type: integer
                  ready:
                    format: int32
                    type: integer
                  total:
                    format: int32
                    type: integer
                  troubled:
                    description: Troubled groups are not ready for any other reason.
                    format: int32
                    type: integer
                  unknown:
                    description: Unknown groups are stale, or have not been seen yet.
                    format: int32
                    type: integer
                required:
                - changing
                - ready
                - total
                - troubled
                - unknown
                type: object
              nodes:
                description: Nodes counts this cluster's Nodes, in a group or not.
                  Those of Cluster API's workload clusters are left out.
                properties:
                  beingDeleted:
                    format: int32
                    type: integer
                  longUnregistered:
                    description: LongUnregistered are instances that have had no Node
                      for longer than the provisioning timeout.
                    format: int32
                    type: integer
                  notStarted:
                    description: NotStarted are new nodes that have not been ready
                      yet.
                    format: int32
                    type: integer
                  ready:
                    format: int32
                    type: integer
                  registered:
                    description: Registered is the sum of ready, unready, notStarted
                      and beingDeleted.
                    format: int32
                    type: integer
                  unready:
                    format: int32
                    type: integer
                  unregistered:
                    description: Unregistered are instances that have no Node, but
                      still have time.
                    format: int32
                    type: integer
                required:
                - beingDeleted
                - longUnregistered
                - notStarted
                - ready
                - registered
                - unready
                - unregistered
                type: object
              nodesOnOutdatedAMI:
                description: NodesOnOutdatedAMI run an AMI that is deprecated, or
                  that their class no longer selects.
                format: int32
                type: integer
              observedGeneration:
                format: int64
                type: integer
              reason:
                description: Reason is the cause while Ready is not True.
                type: string
              scaleDown:
                description: Activity is a state, and since when it has held.
                properties:
                  lastTransitionTime:
                    format: date-time
                    type: string
                  state:
                    description: ScalingState is what a group is doing about its size.
                    type: string
                type: object
              scaleUp:
                description: Activity is a state, and since when it has held.
                properties:
                  lastTransitionTime:
                    format: date-time
                    type: string
                  state:
                    description: ScalingState is what a group is doing about its size.
                    type: string
                type: object
              target:
                description: Target is the sum of the groups' targets.
                format: int32
                type: integer
              ungroupedNodes:
                description: UngroupedNodes are in no monitored Auto Scaling group
                  or NodePool.
                format: int32
                type: integer
            type: object
        type: object
        x-kubernetes-validations:
        - message: the only FleetReport is named cluster
          rule: self.metadata.name == 'cluster'
    served: true
    storage: true
    subresources:
      status: {}
