package kinds

import (
	"context"
	"sync"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
)

// NewManagerCache is the manager's NewCache option. With the stock cache, each controller waits at its
// start for every informer, so one optional kind that is forbidden would keep them all from starting.
func NewManagerCache(config *rest.Config, opts cache.Options) (cache.Cache, error) {
	stock, err := cache.New(config, opts)
	if err != nil {
		return nil, err
	}
	return &managerCache{Cache: stock}, nil
}

type managerCache struct {
	cache.Cache
	mu     sync.Mutex
	synced bool
}

// WaitForCacheSync waits only the first time, which is before any optional kind is cached.
// A controller still waits for each kind that it watches directly.
func (c *managerCache) WaitForCacheSync(ctx context.Context) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.synced = c.synced || c.Cache.WaitForCacheSync(ctx)
	return c.synced
}
