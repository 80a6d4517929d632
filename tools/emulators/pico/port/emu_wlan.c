// network.WLAN for the emulator: the real lwIP, on a made-up network card of three registers.
// The card itself is NetworkCard in network.py.

#include "py/runtime.h"
#include "py/mphal.h"
#include "extmod/modnetwork.h"
#include "shared/runtime/softtimer.h"
#include "lwip/dhcp.h"
#include "lwip/etharp.h"
#include "netif/ethernet.h"

#define CARD ((volatile uint32_t *)0x40070000)
enum {
    BUFFER,  // Write the address of the buffer that frames pass through.
    SEND,    // Write a length, to send the frame in the buffer.
    RECEIVE, // Read to fetch a frame into the buffer. Gives its length, or 0.
};
enum { POLL_MS = 4 };
enum { STATUS_JOINING = 1, STATUS_GOT_IP = 3 }; // The numbers that a Pico W gives.

static const mp_obj_base_t wlan = { &emu_wlan_type };
static struct netif interface;
static soft_timer_entry_t poll_timer;
static uint8_t frame[1536];
static bool started;

static err_t send_frame(struct netif *unused, struct pbuf *packet) {
    uint32_t length = pbuf_copy_partial(packet, frame, sizeof frame, 0);
    __compiler_memory_barrier();
    CARD[SEND] = length;
    return ERR_OK;
}

static void receive_frames(soft_timer_entry_t *unused) {
    uint32_t length;
    while ((length = CARD[RECEIVE]) != 0) {
        __compiler_memory_barrier();
        struct pbuf *packet = pbuf_alloc(PBUF_RAW, length, PBUF_POOL);
        if (packet == NULL) {
            continue;
        }
        pbuf_take(packet, frame, length);
        if (interface.input(packet, &interface) != ERR_OK) {
            pbuf_free(packet);
        }
    }
}

static err_t describe_card(struct netif *card) {
    card->linkoutput = send_frame;
    card->output = etharp_output;
    card->mtu = 1500;
    card->flags = NETIF_FLAG_BROADCAST | NETIF_FLAG_ETHARP | NETIF_FLAG_ETHERNET;
    card->hwaddr_len = 6;
    card->hwaddr[0] = card->hwaddr[5] = 2; // 02:00:00:00:00:02
    return ERR_OK;
}

static mp_obj_t wlan_new(const mp_obj_type_t *type, size_t n_args, size_t n_kw, const mp_obj_t *args) {
    if (started) { // The board stays joined through a soft reset.
        soft_timer_reinsert(&poll_timer, POLL_MS);
    }
    return MP_OBJ_FROM_PTR(&wlan);
}

// Any name and password will do.
static mp_obj_t wlan_connect(size_t n_args, const mp_obj_t *args, mp_map_t *keywords) {
    MICROPY_PY_LWIP_ENTER
    if (!started) {
        started = true;
        CARD[BUFFER] = (uint32_t)frame;
        netif_add_noaddr(&interface, NULL, describe_card, ethernet_input);
        netif_set_default(&interface);
        netif_set_up(&interface);
        netif_set_link_up(&interface);
        dhcp_start(&interface);
        soft_timer_static_init(&poll_timer, SOFT_TIMER_MODE_PERIODIC, POLL_MS, receive_frames);
        // So that a soft reset stops it. lwIP's timer is then set up anew, which corrupts any other.
        poll_timer.flags |= SOFT_TIMER_FLAG_GC_ALLOCATED;
    }
    MICROPY_PY_LWIP_EXIT
    soft_timer_reinsert(&poll_timer, POLL_MS);
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_KW(wlan_connect_obj, 1, wlan_connect);

// For the methods that have nothing to do without a radio.
static mp_obj_t wlan_agree(size_t n_args, const mp_obj_t *args, mp_map_t *keywords) {
    return mp_const_true;
}
static MP_DEFINE_CONST_FUN_OBJ_KW(wlan_agree_obj, 1, wlan_agree);

static mp_obj_t wlan_isconnected(mp_obj_t self) {
    return mp_obj_new_bool(dhcp_supplied_address(&interface));
}
static MP_DEFINE_CONST_FUN_OBJ_1(wlan_isconnected_obj, wlan_isconnected);

static mp_obj_t wlan_status(mp_obj_t self) {
    return MP_OBJ_NEW_SMALL_INT(dhcp_supplied_address(&interface) ? STATUS_GOT_IP : STATUS_JOINING);
}
static MP_DEFINE_CONST_FUN_OBJ_1(wlan_status_obj, wlan_status);

static mp_obj_t wlan_ifconfig(size_t n_args, const mp_obj_t *args) {
    return mod_network_nic_ifconfig(&interface, n_args - 1, args + 1);
}
static MP_DEFINE_CONST_FUN_OBJ_VAR(wlan_ifconfig_obj, 1, wlan_ifconfig);

static const mp_rom_map_elem_t wlan_methods_table[] = {
    { MP_ROM_QSTR(MP_QSTR_active), MP_ROM_PTR(&wlan_agree_obj) },
    { MP_ROM_QSTR(MP_QSTR_config), MP_ROM_PTR(&wlan_agree_obj) },
    { MP_ROM_QSTR(MP_QSTR_connect), MP_ROM_PTR(&wlan_connect_obj) },
    { MP_ROM_QSTR(MP_QSTR_disconnect), MP_ROM_PTR(&wlan_agree_obj) },
    { MP_ROM_QSTR(MP_QSTR_ifconfig), MP_ROM_PTR(&wlan_ifconfig_obj) },
    { MP_ROM_QSTR(MP_QSTR_isconnected), MP_ROM_PTR(&wlan_isconnected_obj) },
    { MP_ROM_QSTR(MP_QSTR_status), MP_ROM_PTR(&wlan_status_obj) },
};
static MP_DEFINE_CONST_DICT(wlan_methods, wlan_methods_table);

MP_DEFINE_CONST_OBJ_TYPE(
    emu_wlan_type, MP_QSTR_WLAN, MP_TYPE_FLAG_NONE,
    make_new, wlan_new,
    locals_dict, &wlan_methods
    );
