// A run: the scalar unit's loads and stores between two calls.
//
// Nothing else acts during a run, so it comes to the values that it found, and then the values that it left. Those
// are sent for each source line, as a range or as a set of indices.
//
// Cores order themselves by flags in SSBuffer, so accesses to it keep their order: see `add` and `log_access`.
//
// Hooks alone do not tell all stores. g++ has none for `*p += 1`, and has that of `z[i] = f()` before the call. So an
// open buffer is read-only, and the first store to a page faults, which keeps a copy to compare the page with.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "runtime.h"

namespace ascsim {
namespace {

constexpr size_t LONGEST_RUN = 1 << 20, MOST_WRITTEN_PAGES = 2048, LONGEST_MESSAGE = 8192;
constexpr size_t LONGEST_CALL = 16, LARGEST_CALL = 64;  // in elements and in bytes, of what goes as a call

struct Element {
    char* address;
    uint64_t value;
    bool operator<(const Element& other) const { return address < other.address; }
};

// Elements of one size that one line has used in one way.
struct Group {
    int site;
    Buffer* buffer;
    size_t size;
    Use use;
    std::vector<Element> elements;
};

// Eight bytes of a memory, with a bit for each byte.
struct Word {
    uint64_t original;  // as the run found it
    uint8_t loaded = 0, stored = 0;
    int storing_site = -1;
    size_t storing_hook = 0;
    const void* storing_frame = nullptr;
};

struct WrittenPage {
    Buffer* buffer;
    ScalarAccess first_store;
    std::string before;
};

struct Run {
    std::vector<Group> groups;
    std::unordered_map<uint64_t, Word> words;
    std::map<char*, WrittenPage> pages;
    size_t length = 0, hooks = 0;
    bool has_stored_to_ssbuffer = false;
};
Run& run() { return lasting<Run>(); }

size_t page_size() {
    static size_t size = sysconf(_SC_PAGESIZE);
    return size;
}

char* page_of(const char* address) { return (char*)(uintptr_t(address) & ~(page_size() - 1)); }

uint8_t mask_of(const char* address, size_t size) { return ((1u << size) - 1) << uintptr_t(address) % 8; }

template <class T> T unaligned(const char* address) {
    T value;
    __builtin_memcpy(&value, address, sizeof value);
    return value;
}

inline uint64_t value_at(const char* address, size_t size) {
    if (size >= 4) return size == 8 ? unaligned<uint64_t>(address) : unaligned<uint32_t>(address);
    return size == 2 ? unaligned<uint16_t>(address) : unaligned<uint8_t>(address);
}

// Arrays that overlap have different slots, but share their words.
Word& word_at(const Buffer& buffer, const char* address) {
    bool is_unified_buffer = buffer.is_on_chip && !buffer.is_ssbuffer;
    auto [entry, is_new] =
        run().words.try_emplace((is_unified_buffer ? address - buffer.reach : offset_of(address)) / 8);
    if (is_new) entry->second.original = value_at(address - uintptr_t(address) % 8, 8);
    return entry->second;
}

// The scalar unit moves at most 8 aligned bytes at a time.
size_t piece_size(const char* address, size_t left) {
    size_t size = 8;
    while (size > left || uintptr_t(address) % size) size /= 2;
    return size;
}

void add(Buffer& buffer, ScalarAccess piece, Use use) {
    std::vector<Group>& groups = run().groups;
    auto is_alike = [&](const Group& group) {
        return group.site == piece.site && group.buffer == &buffer && group.size == piece.size && group.use == use;
    };
    // Joining an earlier group moves the element ahead of those in between.
    auto found = std::find_if(groups.rbegin(), groups.rend(), [&](const Group& group) {
        return is_alike(group) || group.buffer->is_ssbuffer || buffer.is_ssbuffer;
    });
    bool joins = found != groups.rend() && is_alike(*found);
    Group& group = joins ? *found : groups.emplace_back(Group{piece.site, &buffer, piece.size, use, {}});
    group.elements.push_back({piece.start, value_at(piece.start, piece.size)});
    ++run().length;
}

void add_store(Buffer& buffer, ScalarAccess piece, const void* frame) {
    Word& word = word_at(buffer, piece.start);
    uint8_t mask = mask_of(piece.start, piece.size);
    if (word.storing_site != piece.site || (mask & ~word.stored)) add(buffer, piece, Use::STORE);
    word.stored |= mask, word.storing_site = piece.site, word.storing_frame = frame, word.storing_hook = run().hooks;
}

void take_changed_bytes(Buffer& buffer, const char* page_start, const WrittenPage& page, char* start, size_t size) {
    for (char* byte = start; byte < start + size; ++byte) {
        bool is_known = word_at(buffer, byte).stored & mask_of(byte, 1);
        if (!is_known && *byte != page.before[byte - page_start])
            add_store(buffer, {byte, 1, page.first_store.site}, nullptr);
    }
}

void add_load(Buffer& buffer, ScalarAccess piece, Use use, const void* frame) {
    Word& word = word_at(buffer, piece.start);
    if (mask_of(piece.start, piece.size) & ~(word.loaded | word.stored)) {
        auto page = run().pages.find(page_of(piece.start));
        bool may_have_changed = page != run().pages.end() && !(mask_of(piece.start, piece.size) & word.loaded);
        if (may_have_changed) take_changed_bytes(buffer, page->first, page->second, piece.start, piece.size);
    }
    uint8_t mask = mask_of(piece.start, piece.size), known = word.loaded | word.stored;
    // A store that was announced may not have happened yet: in `*a = *b`, and in `z[i] = f()` while f runs.
    bool may_precede_store = word.storing_hook + 1 == run().hooks || frame < word.storing_frame;
    if ((mask & word.stored) && may_precede_store &&
        value_at(piece.start, piece.size) == value_at((char*)&word.original + uintptr_t(piece.start) % 8, piece.size)) {
        known = word.loaded, use = Use::KEPT_BITS;
    }
    if (!(mask & known)) {
        add(buffer, piece, use);
    } else {
        for (char* byte = piece.start; byte < piece.start + piece.size; ++byte) {
            if (!(known & mask_of(byte, 1))) add(buffer, {byte, 1, piece.site}, use);
        }
    }
    word.loaded |= mask;
}

bool is_stored(const Buffer& buffer, const char* address, size_t size) {
    return !(mask_of(address, size) & ~word_at(buffer, address).stored);
}

// Takes the stores that were announced in an earlier run and have happened in this one, and holds back the reverse.
void sort_out_announced_stores() {
    for (ScalarAccess piece : std::exchange(core->stores_to_come, {})) {
        if (auto page = run().pages.find(page_of(piece.start)); page != run().pages.end()) {
            add_store(*page->second.buffer, piece, nullptr);
        } else {
            core->stores_to_come.push_back(piece);
        }
    }
    for (Group& group : run().groups) {
        if (group.use != Use::STORE) continue;
        auto is_to_come = [&](const Element& element) {
            if (run().pages.count(page_of(element.address))) return false;
            core->stores_to_come.push_back({element.address, group.size, group.site});
            return true;
        };
        auto& elements = group.elements;
        elements.erase(std::remove_if(elements.begin(), elements.end(), is_to_come), elements.end());
    }
}

// A store without a hook is to an element that was loaded, or else comes from a library.
void find_unannounced_stores() {
    for (size_t at = 0, count = run().groups.size(); at < count; ++at) {
        if (run().groups[at].use == Use::STORE) continue;
        const Group group = run().groups[at];  // adding a store may move it
        for (const Element& element : group.elements) {
            auto page = run().pages.find(page_of(element.address));
            if (is_stored(*group.buffer, element.address, group.size)) continue;
            bool has_faulted =
                page != run().pages.end() && size_t(page->second.first_store.start - element.address) < group.size;
            if (has_faulted || value_at(element.address, group.size) != element.value) {
                add_store(*group.buffer, {element.address, group.size, group.site}, nullptr);
            }
        }
    }
    for (auto& [start, page] : run().pages) {
        for (size_t at = 0; at < page_size(); at += 8) {
            bool has_changed = value_at(start + at, 8) != value_at(&page.before[at], 8);
            if (has_changed && !is_stored(*page.buffer, start + at, 8))
                take_changed_bytes(*page.buffer, start, page, start + at, 8);
        }
        if (!is_stored(*page.buffer, page.first_store.start, 1)) add_store(*page.buffer, page.first_store, nullptr);
    }
}

const char* directive_of(Use use) { return use == Use::STORE ? ".store" : use == Use::LOAD ? ".load" : ".kept"; }

// The stride is in elements. The first byte's offset and the values follow, and with a stride of 0, their indices.
void begin_access_message(Use use, int site, const Buffer* buffer, size_t size, size_t count, int64_t stride) {
    begin_message("scalars");
    put(site), put(directive_of(use)), put(buffer ? buffer->tag.c_str() : "none"), put(size), put(count), put(stride);
}

void send_elements(const Group& group, const Element* elements, size_t count) {
    int64_t size = group.size, step = count > 1 ? elements[1].address - elements[0].address : size;
    for (size_t i = 2; i < count && step; ++i) {
        if (elements[i].address - elements[i - 1].address != step) step = 0;
    }
    auto value = [&](size_t i) {
        return group.use == Use::STORE ? value_at(elements[i].address, size) : elements[i].value;
    };
    int64_t offset = elements[0].address - group.buffer->start;
    if (step && count <= LONGEST_CALL && count * size <= LARGEST_CALL) {
        begin_call(group.site, directive_of(group.use));
        describe(group.buffer->tag.c_str()), describe(size), describe(count), describe(step / size);
        numbers_of_call().push_back(offset);
        for (size_t i = 0; i < count; ++i) numbers_of_call().push_back(value(i));
        end_call();
        return;
    }
    std::vector<char> values(count * size + sizeof(uint64_t));
    for (size_t i = 0; i < count; ++i) {
        uint64_t bits = value(i);
        __builtin_memcpy(&values[i * size], &bits, sizeof bits);
    }
    std::vector<int64_t> indices(step ? 0 : count);
    for (size_t i = 0; i < indices.size(); ++i) indices[i] = (elements[i].address - elements[0].address) / size;
    begin_access_message(group.use, group.site, group.buffer, size, count, step / size);
    put(offset), put_bytes(values.data(), count * size);
    if (!step) put_bytes(indices.data(), count * sizeof(int64_t));
    end_message();
}

void send_group(Group& group) {
    auto& elements = group.elements;
    if (!std::is_sorted(elements.begin(), elements.end())) std::sort(elements.begin(), elements.end());
    auto is_same = [](const Element& a, const Element& b) { return a.address == b.address; };
    elements.erase(std::unique(elements.begin(), elements.end(), is_same), elements.end());
    for (size_t done = 0; done < elements.size(); done += LONGEST_MESSAGE) {
        send_elements(group, &elements[done], std::min(LONGEST_MESSAGE, elements.size() - done));
    }
}

}  // namespace

void log_access(Buffer& buffer, ScalarAccess access, Use use, const void* frame) {
    if (run().length > LONGEST_RUN || (buffer.is_ssbuffer && run().has_stored_to_ssbuffer)) end_run();
    run().has_stored_to_ssbuffer |= buffer.is_ssbuffer && use == Use::STORE;
    ++run().hooks;
    for (size_t done = 0, size; done < access.size; done += size) {
        size = piece_size(access.start + done, access.size - done);
        if (use == Use::STORE) {
            add_store(buffer, {access.start + done, size, access.site}, frame);
        } else {
            add_load(buffer, {access.start + done, size, access.site}, use, frame);
        }
    }
}

// The trace gets the part that lies outside the buffer, and its replay reports that.
void stop_at_access(Buffer* buffer, ScalarAccess access, Use use) {
    end_run();
    if (buffer && size_t(access.start - buffer->reach) < buffer->reach_size) {
        access.size -= buffer->reach + buffer->reach_size - access.start;
        access.start = buffer->reach + buffer->reach_size;
    }
    uint64_t zero = 0, size = piece_size(access.start, access.size);
    begin_access_message(use, access.site, buffer, size, 1, 1);
    put(buffer ? access.start - buffer->start : 0), put_bytes(&zero, size);
    end_message();
    fail("", "the scalar unit reaches outside the memory that it has");
}

void make_writable(Buffer& buffer, char* address, int site) {
    if (run().pages.size() >= MOST_WRITTEN_PAGES) end_run();
    char* start = page_of(address);
    run().pages[start] = {&buffer, {address, 1, site}, bytes_at(start, page_size())};
    if (mprotect(start, page_size(), PROT_READ | PROT_WRITE)) {
        fail("limit", "the program cannot map more device memory: see vm.max_map_count");
    }
}

void end_run() {
    Run& ended = run();
    if (ended.groups.empty() && ended.pages.empty()) return;
    sort_out_announced_stores();
    if (!ended.pages.empty()) find_unannounced_stores();
    for (bool are_stores : {false, true}) {
        for (Group& group : ended.groups) {
            if ((group.use == Use::STORE) == are_stores) send_group(group);
        }
    }
    for (auto& [start, page] : ended.pages) mprotect(start, page_size(), PROT_READ);
    ended = {};
}

}  // namespace ascsim
