import io.github.wonjang.client.Accepted
import io.github.wonjang.client.App
import io.github.wonjang.client.Config
import io.github.wonjang.client.Device
import io.github.wonjang.client.FolderStorage
import io.github.wonjang.client.NotSignedException
import io.github.wonjang.client.ProblemException
import io.github.wonjang.client.UnresolvedException
import io.github.wonjang.client.asSigner
import io.github.wonjang.client.write.NewPot
import io.github.wonjang.client.write.StandingOrderRequest
import io.github.wonjang.client.write.Transfer
import io.github.wonjang.client.write.TransferRequest
import kotlinx.serialization.json.Json
import kotlinx.serialization.json.JsonObject
import kotlinx.serialization.json.jsonObject
import kotlinx.serialization.json.jsonPrimitive
import java.io.File
import java.security.KeyFactory
import java.security.spec.PKCS8EncodedKeySpec
import java.util.Base64
import kotlin.time.Duration.Companion.milliseconds

private lateinit var app: App
private lateinit var last: Transfer
private var asked = 0

/** An app on the Kotlin client. It does what each line of its input says, and answers in a line. */
suspend fun main() {
    for (line in generateSequence(::readLine)) {
        asked = 0
        val outcome = try {
            run(Json.parseToJsonElement(line).jsonObject)
        } catch (_: UnresolvedException) {
            "unresolved"
        } catch (_: NotSignedException) {
            "not signed"
        } catch (e: ProblemException) {
            "refused ${e.code} ${e.transfer?.message.orEmpty()}"
        }
        println("$outcome; asked $asked; saved ${app.unresolved().size}")
    }
}

private suspend fun run(command: JsonObject): Any = when (command.text("do")) {
    "start" -> start(command)
    "send" -> told(app.send(Json.decodeFromJsonElement(TransferRequest.serializer(), command.getValue("request")), command.text("key")))
    "order" -> app.placeOrder(Json.decodeFromJsonElement(StandingOrderRequest.serializer(), command.getValue("request")), command.text("key")).status
    "resume" -> app.unresolved().map { told(app.resume(it)) }.joinToString()
    "follow" -> told(app.follow(last))
    "balance" -> app.read.getBalance(last.sourceAccountId, minVersion = last.sourceVersion).availableBalance
    "tour" -> tour()
    else -> app.watchAccounts().collect { accounts -> println(accounts.map { it.availableBalance }.sorted().joinToString(" ")) }
}

private fun start(command: JsonObject): String {
    fun signer(name: String) = KeyFactory.getInstance("EC").generatePrivate(PKCS8EncodedKeySpec(Base64.getDecoder().decode(command.text(name)))).asSigner()
    app = App(
        Config(
            writeUrl = command.text("writeUrl"),
            readUrl = command.text("readUrl"),
            device = Device(command.text("deviceId"), signer("deviceKey"), signer("stepUpKey")),
            storage = FolderStorage(File(command.text("folder"))),
            confirm = { command.text("agree").toBoolean().also { asked++ } },
            language = "en",
            patience = command.text("patience").toLong().milliseconds,
        ),
    )
    return "started"
}

private suspend fun tour(): String {
    val closed = app.write.closePot(app.write.openPot(NewPot("여행", "KRW")).accountId)
    val found = app.read.listTransactions(last.sourceAccountId, q = "점심 & 100%+", from = last.createdAt)
    val receipt = app.read.getReceiptAsPdf(last.transferId)
    app.write.deleteSession()
    return "${closed.name} ${closed.status} ${found.items.joinToString(" ") { "${it.amount}" }} ${receipt.decodeToString(0, 4)}"
}

private fun told(transfer: Transfer) = transfer.also { last = it }.message

private fun told(result: Accepted) = when (result) {
    is Accepted.Sent -> told(result.transfer)
    is Accepted.Placed -> result.order.status.value
}

private fun JsonObject.text(name: String) = getValue(name).jsonPrimitive.content
