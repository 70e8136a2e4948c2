package io.github.wonjang.client

import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.withContext
import java.io.File
import java.io.FileOutputStream
import java.io.IOException

/** Keeps each payment, with its idempotency key and its signature, until it has a result. A name is 64 hexadecimal digits. */
interface Storage {
    /** Replaces the record of that name, and returns once it would outlast a crash. */
    suspend fun save(name: String, record: String)

    suspend fun remove(name: String)

    /** Returns every record that was saved and not removed. */
    suspend fun all(): List<String>
}

/** [Storage] in a folder of its own. On Android, put it under `noBackupFilesDir`. */
class FolderStorage(private val folder: File) : Storage {
    override suspend fun save(name: String, record: String): Unit = withContext(Dispatchers.IO) {
        // The record gets its name only when it is whole, so a crash leaves either the old one or the new.
        val draft = File(made(), "$name.draft")
        FileOutputStream(draft).use {
            it.write(record.encodeToByteArray())
            it.fd.sync()
        }
        if (!draft.renameTo(File(folder, "$name.json"))) throw IOException("$draft cannot be renamed.")
    }

    override suspend fun remove(name: String): Unit = withContext(Dispatchers.IO) {
        val file = File(folder, "$name.json")
        if (!file.delete() && file.exists()) throw IOException("$file cannot be removed.")
    }

    override suspend fun all(): List<String> = withContext(Dispatchers.IO) {
        val files = made().listFiles() ?: throw IOException("$folder cannot be read.")
        files.filter { it.extension == "json" }.mapNotNull(::readUnlessRemoved)
    }

    private fun made(): File = folder.apply { mkdirs() }

    private fun readUnlessRemoved(file: File): String? = try {
        file.readText()
    } catch (e: IOException) {
        if (file.exists()) throw e else null
    }
}
