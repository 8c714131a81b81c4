package main

import (
	"fmt"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/karpenter"
)

// write is a sort of request.
type write struct {
	kind           kind
	update, faulty bool
}

var typicalCreate = write{kind: nodeClassKind(typical)}

var writes = []write{
	typicalCreate,
	{kind: nodeClassKind(typical), faulty: true},
	{kind: nodeClassKind(typical), update: true},
	{kind: nodeClassKind(large)},
	{kind: nodeClassKind(large), update: true, faulty: true},
	{kind: launchClassKind},
	{kind: clusterKind},
	{kind: clusterClassKind},
	{kind: monitorKind},
	{kind: policyKind},
}

func (w write) String() string {
	operation := "create"
	if w.update {
		operation = "update"
	}
	if w.faulty {
		operation = "denied " + operation
	}
	return fmt.Sprintf("%s, %s, %s", w.kind.gvk.Kind, w.kind.size, operation)
}

func (w write) name() string {
	return strings.NewReplacer(", ", "/", " ", "-").Replace(strings.ToLower(w.String()))
}

// opposite has the other verdict.
func (w write) opposite() write {
	w.faulty = !w.faulty
	return w
}

// change is one write to the API server. A create has no old object.
type change struct {
	object, old client.Object
	faulty      bool
}

// changes all differ, so that no cache of requests can flatter a result. Updates, which are
// for EC2NodeClasses, each add a tag to one of the first few objects, as many as stored.
func (w write) changes(g generator, count, stored int) []change {
	objects := make([]client.Object, count)
	for i := range stored {
		objects[i] = w.kind.generate(g, i)
	}
	changes := make([]change, count)
	for i := range changes {
		c := change{object: objects[i], faulty: w.faulty}
		if w.update {
			c.old = objects[i%stored]
			class := c.old.(*karpenter.EC2NodeClass).DeepCopy()
			class.Spec.Tags[g.word()] = g.word()
			c.object = class
		} else if i >= stored {
			c.object = w.kind.generate(g, i)
		}
		c.object.GetObjectKind().SetGroupVersionKind(w.kind.gvk)
		if w.faulty {
			w.kind.spoil(g, c.object)
		}
		changes[i] = c
	}
	return changes
}
