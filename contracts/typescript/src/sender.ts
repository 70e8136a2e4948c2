import { NotSigned, Problem, Unresolved } from "./errors.js";
import { bodyOf, post, type Reply } from "./http.js";
import { describes, newKey, type Payment, type Pending, same } from "./pending.js";
import type { RetryOptions, Session } from "./session.js";

export interface SendOptions extends RetryOptions {
  /** The idempotency key. A new one is made if there is none. */
  key?: string;
}

const routes = {
  transfer: { path: "/v1/transfers", id: "transfer_id" },
  standing_order: { path: "/v1/standing-orders", id: "standing_order_id" },
};

/** Makes a payment once. Nothing is sent that has not been saved, and nothing is forgotten until the bank has answered it. */
export class Sender {
  /** The keys that are being sent. With two at once, a customer could say no to a payment that then goes. */
  private readonly underWay = new Set<string>();

  constructor(private readonly session: Session) {}

  async unresolved(): Promise<Pending[]> {
    return (await this.saved()).filter(({ key }) => !this.underWay.has(key)).sort((a, b) => a.savedAt.localeCompare(b.savedAt));
  }

  async send<T>(payment: Payment, { key = newKey(), ...options }: SendOptions = {}): Promise<T> {
    // It is a copy, so that a change to the caller's object cannot reach a later try.
    const fresh = parse(JSON.stringify({ ...payment, key, deviceId: this.session.config.device.id, savedAt: new Date().toISOString() }));
    if (this.underWay.has(key)) throw new Unresolved(fresh, new Error("This key is being sent already."));
    this.underWay.add(key);
    try {
      return await this.settle(await this.remember(fresh), options);
    } finally {
      this.underWay.delete(key);
    }
  }

  /** Saves a payment, unless an earlier try did, which may have left a signature too. */
  private async remember(fresh: Pending): Promise<Pending> {
    let earlier;
    try {
      earlier = (await this.saved()).find(({ key }) => key === fresh.key);
      if (!earlier) await this.save(fresh);
    } catch (cause) {
      throw new Unresolved(fresh, cause);
    }
    if (earlier && !same(earlier, fresh)) throw new TypeError("The key belongs to another payment, which has no result yet.");
    return earlier ?? fresh;
  }

  private async settle<T>(pending: Pending, options: RetryOptions): Promise<T> {
    const { storage, confirm } = this.session.config;
    let resolved = true;
    try {
      let reply = await this.post(pending, options);
      const toSign = reply.response.status === 403 && new Problem(reply.response, reply.json).document.to_sign;
      if (toSign && confirm) reply = await this.post(await this.stepUp(pending, toSign), options);
      return bodyOf(reply);
    } catch (error) {
      resolved = !(error instanceof Unresolved);
      throw error;
    } finally {
      // A record that is left behind can only repeat this payment, or ask about it again.
      if (resolved) await storage.remove(nameOf(pending)).catch(() => undefined);
    }
  }

  private async post(pending: Pending, options: RetryOptions): Promise<Reply> {
    const { path, id } = routes[pending.kind];
    const headers = { "idempotency-key": pending.key, ...(pending.signature && { "transfer-signature": pending.signature }) };
    try {
      return await this.session.exchange(post(this.session.config.writeUrl + path, pending.request, id, headers), options);
    } catch (cause) {
      throw new Unresolved(pending, cause);
    }
  }

  private async stepUp(pending: Pending, toSign: string): Promise<Pending> {
    const { device, confirm } = this.session.config;
    if (!describes(toSign, pending)) throw new NotSigned("The text to sign is not of this payment.");
    let signed: Pending | undefined;
    try {
      if (await confirm?.(pending, toSign)) signed = { ...pending, signature: await (device.signStepUp ? device.signStepUp(toSign) : device.sign(toSign)) };
      if (signed) await this.save(signed);
    } catch (cause) {
      throw new NotSigned("The signature could not be made and saved, so it was not sent.", { cause });
    }
    if (!signed) throw new NotSigned("The customer did not approve the payment.");
    return signed;
  }

  private async saved(): Promise<Pending[]> {
    const { storage, device } = this.session.config;
    return (await storage.all()).map(parse).filter(({ deviceId }) => deviceId === device.id);
  }

  private save(pending: Pending): Promise<void> {
    return this.session.config.storage.save(nameOf(pending), JSON.stringify(pending));
  }
}

const parse = (record: string) => JSON.parse(record) as Pending;

const nameOf = ({ deviceId, key }: Pending) => `${deviceId}.${encodeURIComponent(key)}`;
