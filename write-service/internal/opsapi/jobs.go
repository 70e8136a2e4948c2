package opsapi

import (
	"regexp"

	"github.com/gofiber/fiber/v2"
	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/job"
	"github.com/wonjang/wonjang/write-service/internal/operator"
)

var jobName = regexp.MustCompile(`^[a-z_]{1,40}$`)

func namedJob(c *fiber.Ctx) audit.Object { return audit.Named("job", c.Params("name")) }

func (a API) listJobs(c *fiber.Ctx, _ operator.Operator) error {
	jobs, err := job.List(c.UserContext(), a.Pool)
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, httpapi.List[job.State]{Items: jobs})
}

func (a API) switchJob(on bool) func(*fiber.Ctx, audit.Act) error {
	return func(c *fiber.Ctx, act audit.Act) error {
		return a.changeJob(c, act, func(tx pgx.Tx, name string) (job.State, error) { return job.Switch(c.UserContext(), tx, name, on) })
	}
}

func (a API) runJob(c *fiber.Ctx, act audit.Act) error {
	return a.changeJob(c, act, func(tx pgx.Tx, name string) (job.State, error) {
		state, err := job.Hasten(c.UserContext(), tx, name)
		if err == nil && !state.Enabled {
			err = job.ErrDisabled
		}
		return state, err
	})
}

func (a API) changeJob(c *fiber.Ctx, act audit.Act, change func(pgx.Tx, string) (job.State, error)) error {
	if !jobName.MatchString(c.Params("name")) {
		return problem.Missing("job")
	}
	var state job.State
	err := pgx.BeginFunc(c.UserContext(), a.Pool, func(tx pgx.Tx) (err error) {
		if state, err = change(tx, c.Params("name")); err != nil {
			return err
		}
		return a.Trail.Write(c.UserContext(), tx, clock.Now(), act.Allowed(map[string]string{"job": state.Name}))
	})
	if err != nil {
		return postgres.Explain(err)
	}
	return httpapi.Send(c, fiber.StatusOK, state)
}
