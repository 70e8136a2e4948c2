openapi: 3.0.3
info:
  title: Wonjang network API
  version: "1"
  description: |
    For the gateways of the bank's routes, to bring money in. A message is at most 64 KiB and 32
    elements deep. Send it again until it is answered 200: it is applied once. The manual's page
    "Connecting a gateway" lists the elements that are read, and the reasons for a refusal.
servers:
  - url: http://127.0.0.1:8083
security:
  - signature: []
paths:
  /network/v1/routes/{route}/credits:
    post:
      operationId: credit
      summary: Pay one of the bank's customers, with a pacs.008.001.08
      parameters:
        - $ref: "#/components/parameters/Route"
      requestBody: {$ref: "#/components/requestBodies/Message"}
      responses:
        "200": {$ref: "#/components/responses/Receipt"}
        default: {$ref: "#/components/responses/Problem"}
  /network/v1/routes/{route}/returns:
    post:
      operationId: return
      summary: Give back one of the bank's payments, with a pacs.004.001.09
      parameters:
        - $ref: "#/components/parameters/Route"
      requestBody: {$ref: "#/components/requestBodies/Message"}
      responses:
        "200": {$ref: "#/components/responses/Receipt"}
        default: {$ref: "#/components/responses/Problem"}
components:
  securitySchemes:
    signature:
      description: In hexadecimal, the HMAC-SHA-256 under the route's secret of the path's last segment, a line feed, and the body.
      type: apiKey
      in: header
      name: Wonjang-Signature
  parameters:
    Route:
      name: route
      in: path
      required: true
      description: Its name in the network file.
      schema: {type: string}
  requestBodies:
    Message:
      required: true
      content:
        application/xml: {}
  responses:
    Receipt:
      description: A pacs.002.001.10, with ACSC, or RJCT and a reason.
      content:
        application/xml: {}
    Problem:
      description: An RFC 9457 problem document, such as 400 `invalid_request` or 401 `invalid_signature`.
      content:
        application/problem+json:
          schema:
            type: object
            required: [status, code, detail]
            properties:
              status: {type: integer}
              code: {type: string}
              detail: {type: string}
