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
  name: nodegroupmonitors.nodegate.io
spec:
  group: nodegate.io
  names:
    categories:
    - nodegate
    kind: NodeGroupMonitor
    listKind: NodeGroupMonitorList
    plural: nodegroupmonitors
    singular: nodegroupmonitor
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Healthy")].status
      name: Healthy
      type: string
    - description: Ready nodes
      jsonPath: .status.nodes.ready
      name: Nodes
      type: integer
    - jsonPath: .status.target
      name: Target
      type: integer
    - jsonPath: .status.scaleUp.state
      name: Scale-Up
      type: string
    - jsonPath: .status.reason
      name: Reason
      type: string
    - jsonPath: .status.nodes.unready
      name: Unready
      priority: 1
      type: integer
    - jsonPath: .status.nodes.longUnregistered
      name: Never-Registered
      priority: 1
      type: integer
    - jsonPath: .status.nodeClass.name
      name: Class
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      priority: 1
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: NodeGroupMonitor holds the health of one node group. It never
          scales or deletes anything.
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
          spec:
            description: NodeGroupMonitorSpec says which group to watch, and by what
              measure.
            properties:
              launchClass:
                description: |-
                  LaunchClass is the class that the group's nodes come from. Left out, it is the one in
                  the group's nodegate.io/launch-class tag or label. A NodePool names its own class.
                maxLength: 253
                type: string
              source:
                description: Source cannot be changed, since status remembers the
                  group's past.
                properties:
                  kind:
                    description: SourceKind is a kind of node group.
                    enum:
                    - AutoScalingGroup
                    - MachineDeployment
                    - MachinePool
                    - NodePool
                    type: string
                  name:
                    description: Name is the group's own name.
                    maxLength: 255
                    pattern: ^[^\x00-\x1f\x7f]+$
                    type: string
                  namespace:
                    description: Namespace is required for a MachineDeployment or
                      MachinePool, and for those only.
                    maxLength: 63
                    type: string
                required:
                - kind
                - name
                type: object
                x-kubernetes-validations:
                - message: 'the source cannot be changed: create another NodeGroupMonitor'
                  rule: self == oldSelf
              thresholds:
                description: Thresholds say how much trouble a group may have. A duration
                  reads like "90s" or "1h30m".
                properties:
                  backoffReset:
                    description: BackoffReset is how long after the last failure all
                      of them are forgotten. The default is 3h.
                    pattern: ^([0-9]{1,5}(\.[0-9]{1,9})?(h|m|s|ms)){1,4}$
                    type: string
                  initialBackoff:
                    description: InitialBackoff is the first backoff after a failed
                      scale-up. The default is 5m.
                    pattern: ^([0-9]{1,5}(\.[0-9]{1,9})?(h|m|s|ms)){1,4}$
                    type: string
                  maxBackoff:
                    description: MaxBackoff is where the backoff stops doubling. The
                      default is 30m.
                    pattern: ^([0-9]{1,5}(\.[0-9]{1,9})?(h|m|s|ms)){1,4}$
                    type: string
                  maxUnreadyPercent:
                    description: MaxUnreadyPercent is the share of its nodes that
                      a healthy group may lack beyond that. The default is 45.
                    format: int32
                    maximum: 100
                    minimum: 0
                    type: integer
                  provisioningTimeout:
                    description: ProvisioningTimeout is how long a scale-up, or an
                      instance's registration, may take. The default is 15m.
                    pattern: ^([0-9]{1,5}(\.[0-9]{1,9})?(h|m|s|ms)){1,4}$
                    type: string
                  startupTimeout:
                    description: StartupTimeout is how long a new Node may take to
                      become ready. The default is 15m.
                    pattern: ^([0-9]{1,5}(\.[0-9]{1,9})?(h|m|s|ms)){1,4}$
                    type: string
                  toleratedUnready:
                    description: ToleratedUnready is how many nodes a healthy group
                      may always lack. The default is 3.
                    format: int32
                    minimum: 0
                    type: integer
                type: object
            required:
            - source
            type: object
          status:
            default:
              observedGeneration: 0
            description: The default keeps Flux and Argo CD from taking a new object
              for a ready one.
            properties:
              acceptableSize:
                description: AcceptableSize is the range of registered nodes that
                  the target and the open requests explain.
                properties:
                  max:
                    format: int32
                    type: integer
                  min:
                    format: int32
                    type: integer
                required:
                - max
                - min
                type: object
              bounds:
                description: Bounds are the group's own limits on its capacity, if
                  it has any.
                properties:
                  max:
                    format: int32
                    type: integer
                  min:
                    format: int32
                    type: integer
                required:
                - max
                - min
                type: object
              conditions:
                description: Conditions are Ready, Healthy and Synced. While Synced
                  is False, the other fields are the last that were seen.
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
              incorrectSize:
                description: IncorrectSize is set while the registered nodes are outside
                  that range.
                properties:
                  current:
                    format: int32
                    type: integer
                  expected:
                    format: int32
                    type: integer
                  since:
                    description: Since is when these two numbers were first seen together.
                    format: date-time
                    type: string
                required:
                - current
                - expected
                - since
                type: object
              nodeClass:
                description: GroupNodeClass is the class that a group's nodes come
                  from.
                properties:
                  kind:
                    description: Kind is EC2NodeClass or LaunchClass.
                    type: string
                  name:
                    type: string
                  nodesOnDeprecatedAMI:
                    description: |-
                      NodesOnDeprecatedAMI run an AMI that the class selects and that is deprecated. Like the
                      next count, it is absent while the class has no AMIs or the source does not name its nodes' images.
                    format: int32
                    type: integer
                  nodesOnUnselectedAMI:
                    description: NodesOnUnselectedAMI run an AMI that the class no
                      longer selects.
                    format: int32
                    type: integer
                required:
                - kind
                - name
                type: object
              nodes:
                description: NodeCounts puts each node, and each instance without
                  one, in exactly one class.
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
              observedGeneration:
                format: int64
                type: integer
              reason:
                description: Reason is the cause while Ready is not True.
                type: string
              scaleDown:
                description: ScaleDown is how a group's shrinking is going.
                properties:
                  candidates:
                    description: Candidates counts the nodes that the cluster autoscaler
                      has marked as unneeded.
                    format: int32
                    type: integer
                  lastTransitionTime:
                    format: date-time
                    type: string
                  requests:
                    description: Requests are the removals under way.
                    items:
                      description: ScaleDownRequest is a number of nodes that are
                        expected to go.
                      properties:
                        decrease:
                          format: int32
                          type: integer
                        due:
                          description: Due is when they stop being excused.
                          format: date-time
                          type: string
                      required:
                      - decrease
                      - due
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  state:
                    description: ScalingState is what a group is doing about its size.
                    type: string
                type: object
              scaleUp:
                description: ScaleUp is how a group's growth is going.
                properties:
                  backoff:
                    description: Backoff stays after it has run out, since the next
                      one doubles it. No scaler obeys it.
                    properties:
                      since:
                        format: date-time
                        type: string
                      until:
                        format: date-time
                        type: string
                    required:
                    - since
                    - until
                    type: object
                  failures:
                    description: Failures are the last ten, oldest first.
                    items:
                      description: ScaleUpFailure is one failed attempt to add nodes.
                      properties:
                        message:
                          type: string
                        reason:
                          type: string
                        time:
                          format: date-time
                          type: string
                      required:
                      - reason
                      - time
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  lastFinished:
                    description: LastFinished is when a scale-up last reached its
                      target.
                    format: date-time
                    type: string
                  lastTransitionTime:
                    format: date-time
                    type: string
                  request:
                    description: Request is the scale-up under way.
                    properties:
                      due:
                        description: Due is when the request times out.
                        format: date-time
                        type: string
                      increase:
                        format: int32
                        type: integer
                      start:
                        format: date-time
                        type: string
                    required:
                    - due
                    - increase
                    - start
                    type: object
                  state:
                    description: ScalingState is what a group is doing about its size.
                    type: string
                type: object
              target:
                description: Target is how many nodes the group wants. It is absent
                  until the group has been seen.
                format: int32
                type: integer
              unreadyNodes:
                description: UnreadyNodes names the first few of nodes.unready.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              unregisteredInstances:
                description: UnregisteredInstances have no Node. The oldest come first,
                  and the list is capped.
                items:
                  description: UnregisteredInstance is an instance without a Node.
                  properties:
                    id:
                      description: ID is an EC2 instance's id, a provider id, or the
                        name of a NodeClaim or Machine.
                      type: string
                    launchFailed:
                      description: LaunchFailed is true once the source has reported
                        an error for it.
                      type: boolean
                    reason:
                      description: Reason is what the source says that it waits for.
                      type: string
                    since:
                      description: Since is when the instance was asked for, or else
                        first seen without a Node.
                      format: date-time
                      type: string
                  required:
                  - id
                  - since
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              unregisteredOmitted:
                description: UnregisteredOmitted counts the instances past the cap.
                format: int32
                type: integer
              unregisteredOmittedSince:
                description: UnregisteredOmittedSince is when the newest of those
                  was first seen.
                format: date-time
                type: string
              upcoming:
                description: Upcoming is how many more nodes are expected.
                format: int32
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
