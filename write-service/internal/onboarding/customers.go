// Package onboarding holds what operators do to customers, their devices and
// their accounts. Each change is a command on the same path as transfers, so it
// takes effect between two transfers and never during one.
package onboarding

import (
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/customer"
	"github.com/wonjang/wonjang/write-service/internal/limit"
)

// LimitChange names the limits to set. Nil leaves one as it is.
type LimitChange struct {
	PerTransfer *money.Amount `json:"per_transfer,omitzero"`
	Daily       *money.Amount `json:"daily,omitzero"`
}

func (c LimitChange) applyTo(limits limit.Limits) limit.Limits {
	if c.PerTransfer != nil {
		limits.PerTransfer = *c.PerTransfer
	}
	if c.Daily != nil {
		limits.Daily = *c.Daily
	}
	return limits
}

// AddCustomer is the command that creates a customer.
type AddCustomer struct {
	Act    audit.Act
	ID     id.Customer
	Name   string
	Limits LimitChange

	Customer customer.Customer
}

// Need implements book.Command.
func (*AddCustomer) Need(*book.Needs) {}

// Decide implements book.Command.
func (c *AddCustomer) Decide(b *book.Book) error {
	c.Customer = customer.Customer{
		ID: c.ID, Name: c.Name, Limits: c.Limits.applyTo(limit.Default), Usage: limit.Usage{}.At(b.Now), Version: 1,
	}
	b.Customers.Put(c.Customer)
	b.Record(c.Act.Allowed(c.Limits))
	return nil
}

// SetLimits is the command that changes a customer's limits.
type SetLimits struct {
	Act    audit.Act
	ID     id.Customer
	Limits LimitChange

	Customer customer.Customer
}

// Need implements book.Command.
func (c *SetLimits) Need(needs *book.Needs) { needs.Customers = append(needs.Customers, c.ID) }

// Decide implements book.Command.
func (c *SetLimits) Decide(b *book.Book) error {
	var found bool
	if c.Customer, found = b.Customers.Get(c.ID); !found {
		return problem.Missing("customer")
	}
	c.Customer.Limits = c.Limits.applyTo(c.Customer.Limits)
	b.Customers.Put(c.Customer)
	b.Record(c.Act.Allowed(c.Limits))
	return nil
}
