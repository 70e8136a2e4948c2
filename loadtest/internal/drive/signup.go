package drive

import (
	"context"
	"fmt"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
)

// SignUp makes the three calls under keys that come from an external id, and returns the ids of the customer, the account and the device.
func SignUp(ctx context.Context, ops *opsclient.ClientWithResponses, name, applicant, phoneKey string) (ids [3]string, err error) {
	key := func(step string) opsclient.RequestEditorFn { return client.IdempotencyKey(applicant + step) }
	customer, err := ops.CreateCustomerWithResponse(ctx, opsclient.NewCustomer{Name: name, ExternalID: applicant}, key("customer"))
	if err != nil || customer.JSON201 == nil {
		return ids, fmt.Errorf("create the customer: %s", Result(customer, err))
	}
	account, err := ops.OpenAccountWithResponse(ctx, customer.JSON201.CustomerID, opsclient.NewAccount{}, key("account"))
	if err != nil || account.JSON201 == nil {
		return ids, fmt.Errorf("open the account: %s", Result(account, err))
	}
	device, err := ops.EnrolDeviceWithResponse(ctx, customer.JSON201.CustomerID, opsclient.NewDevice{PublicKeyPem: phoneKey, Label: "Galaxy"}, key("phone"))
	if err != nil || device.JSON201 == nil {
		return ids, fmt.Errorf("enrol the phone: %s", Result(device, err))
	}
	return [3]string{customer.JSON201.CustomerID, account.JSON201.AccountID, device.JSON201.DeviceID}, nil
}
