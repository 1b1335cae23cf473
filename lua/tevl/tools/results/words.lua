-- The words in which systems say how a call went. "_" joins the words of a phrase, of three at most.
local text = require("tevl.base").text

local words = {}

-- stylua: ignore start
---These tell of a failure after any call.
words.FAILING = text.word_set [[
  error err errors exception fail failed fails failure fatal unable could_not denied forbidden unauthorized
  unauthorised unauthenticated invalid illegal malformed unavailable unreachable unsupported unrecognized unrecognised
  refused aborted exceeded exceeds exhausted insufficient disconnected lapsed killed crashed panic throttled overloaded
  unsuccessful sorry oops unfortunately nack disallowed redacted withheld unprocessable unimplemented captcha
  interrupted corrupt corrupted ambiguous misconfigured unresponsive ratelimited notfound deadlock
  enoent eacces eperm econnrefused econnreset enospc enotfound ehostunreach enetunreach eexist epipe erofs ebusy getaddrinfo nxdomain servfail noauth wrongtype
  not_found not_exist no_such not_authorized not_authorised not_authenticated not_supported
  not_implemented not_configured not_enabled not_connected not_logged not_signed not_installed not_recognized not_valid
  not_a_valid not_respond not_responding not_reachable not_accessible not_avbl not_defined not_able not_provided not_been_granted not_granted not_set_up check_back
  not_have_access not_have_permission not_have_authorization not_have_the no_record_of on_our_end not_initialized not_registered not_subscribed not_included_in not_ready not_ok
  no_access no_permission no_route_to no_response no_healthy no_space no_connection no_longer_available no_longer_valid
  no_longer_supported no_longer_exists not_processed not_recognised operation_was_canceled been_deactivated is_restricted too_big been_reached connect_your too_many too_large too_long too_busy is_busy server_busy system_busy rate_limit rate_limited
  limit_reached over_limit query_limit reached_your reached_the hit_your quota used_them_all used_all run_out out_of_memory
  out_of_range out_of_credits is_down are_down link_down is_offline system_offline service_offline server_offline scheduled_maintenance no_data_available for_maintenance under_maintenance maintenance_in
  try_again try_later retry_later retry_after retry_in slow_down went_wrong a_problem technical_difficulties premium_endpoint paid_plan subscribe_to_continue subscribe_to_unlock subscribe_to_read
  authentication_required login_required payment_required subscription_required authorization_required permission_required
  must_provide must_specify is_missing key_missing missing_required missing_parameter missing_scope missing_api
  please_log please_login please_sign please_provide please_specify sign_in_to log_in_to reauthenticate re_authenticate upgrade_to upgrade_your
  token_expired session_expired key_expired has_expired is_expired been_revoked been_disabled been_suspended been_blocked request_blocked
  been_retired is_disabled are_disabled bad_gateway bad_request bad_credentials connection_reset connection_closed connection_lost hang_up broken_pipe
  just_a_moment enable_javascript are_human are_a_human over_capacity unusual_traffic unexpected_token unexpected_end unexpected_keyword positional_argument
  object_is_not not_an_object not_a_function not_iterable no_attribute expecting_value by_zero password_is_needed password_is_required is_password_protected badauth
  unknown_tool unknown_command unknown_column unknown_field unknown_parameter unknown_host unknown_user unknown_symbol unknown_city unknown_location
  fehler fehlgeschlagen ungültig ungültige ungültiger ungültiges verweigert abgelaufen überschritten nicht_gefunden nicht_verfügbar
  nicht_erreichbar nicht_möglich keine_berechtigung konnte_nicht
  erreur échec échoué impossible introuvable invalide indisponible refusé refusée interdit expiré expirée dépassé non_autorisé
  fallo falló fallido fallida imposible denegado denegada inválido inválida no_se_encontró non_valide no_encontrado no_encontrada no_existe no_disponible
  no_se_pudo no_se_puede no_autorizado no_está_disponible no_tiene_permiso insuficiente caducado expirado
  lo_sentimos désolé désolés leider desculpe infelizmente erro falha falhou negado indisponível não_encontrado não_encontrada não_foi_possível não_autorizado não_existe errore
]]

---These may state a rule that a read looked up. They tell of its failure only beside one of the next.
words.FORBIDDING = text.word_set "cannot not_be not_allowed not_permitted not_available is_required are_required must_be prohibited"
words.TECHNICAL = text.word_set [[
  service server api request endpoint parameter param argument field query token key login user account data id tool feature database file path url
  fetching connect access read find open load parse retrieve fetch reach reached found retrieved loaded parsed completed empty now moment currently temporarily
]]

---These say that a write was not done. In what a read found, they describe a thing.
words.REFUSING = text.word_set [[
  not rej reject rejected decline declined blocked locked expired missing conflict conflicts conflicting offline revoked suspended busy unchanged
  skipped ignored bounced undeliverable undelivered ineligible unknown duplicate duplicated occupied jammed stuck frozen incorrect wrong mismatch
  violates violation overlaps outside noop nok ng ko unverified greylisted restricted discarded reverted rollback rolled_back
  inhibited counteroffer waitlisted already must requires needs lack lacks maintenance blackout no_longer no_action no_change no_changes no_effect no_availability no_available
  no_seats no_rooms no_slots no_tables no_capacity no_stock no_answer no_match no_matching no_remaining no_active no_valid no_free
  nothing_was nothing_to nothing_changed none_of out_of sold_out fully_booked is_full are_full at_capacity read_only dry_run
  too_late too_early too_low too_high too_short too_small too_soon is_closed are_closed has_closed has_passed has_ended the_past is_taken is_held
  in_use someone_else can_only only_be only_allowed only_available only_the below_the less_than_the more_than_your more_than_the is_archived
  nicht kein keine ne_peut est_plus erreicht cancelled_by canceled_by not_honor abgelehnt gesperrt bereits ausgebucht pas aucun aucune déjà rejeté rejetée insuffisant complet
  rechazado rechazada no_hay no_se no_es no_puede ya_existe ya_está sin_stock agotado bloqueado bloqueada não recusado recusada rejeitado já esgotado
]]

---A sentence with one of these, that does not say that a write was done, gives the reason why it was not.
words.OBJECTING = text.word_set "no none nothing only limit maximum minimum taken held full closed please instead first choose another too but sin sem need at_most at_least has_to have_to should never exists empty which cutoff expected non before unless still remains belongs different ran_out protected"

---These leave it open whether the call took effect.
words.UNSETTLED = text.word_set [[
  timeout timedout timed_out time_out etimedout deadline_exceeded may_still may_have may_or_may applied_yet not_yet_applied
  unconfirmed in_flight outcome_unknown status_unknown zeitüberschreitung tiempo_de_espera délai_dépassé tempo_limite
]]

words.GOOD = text.word_set "ok success succeeded successful done true 成功"
words.PARTIAL = text.word_set "partial partially multi_status incomplete truncated capped clamped teilweise parcial parcialmente partiellement"

---What a write answers when it has worked.
words.DONE = text.word_set [[
  ok success successful successfully succeeded done complete completed created updated deleted removed added saved sent set written wrote
  posted scheduled booked confirmed submitted queued accepted approved applied cancelled canceled refunded recorded logged filed opened
  assigned moved renamed uploaded published merged processed issued placed stored inserted registered resolved transferred reserved
  granted delivered executed restarted started installed deployed charged redeemed rescheduled
  reversed waived restored bought taken_off taken_out changed edited turned paid ordered enabled disabled activated closed_as marked noted received initiated requeued cleared remind archived invited renewed thanks thank
  gebucht gespeichert gesendet erstellt bestätigt confirmada confirmado creada creado criada criado enviado enviada actualizada actualizado atualizado
  guardado agendada agendado cancelada cancelado confirmé confirmée créé créée envoyé envoyée enregistré enregistrée
  annulé annulée storniert realizado realizada efetuado concluído effectué
  erfolgreich éxito exitosa exitosamente correctamente succès sucesso
]]

words.find_bad_argument = text.finder {
  "not found", "no such", "not exist", "invalid", "not a? ?valid", "unknown", "malformed", "ambiguous", "not available", "longer available", "did you mean",
  "must ", "should ", "format", "match", "不存在", "未找到", "无效",
}

words.find_chinese = {
  failing = text.finder {
    "失败", "错误", "异常", "出错", "无法", "未能", "拒绝", "不存在", "无效", "无权", "不足", "超出", "超限", "过期", "失效", "繁忙", "未找到", "找不到", "不支持",
    "不允许", "未授权", "未登录", "请稍后", "请稍候", "重试", "维护", "没有权限", "不可用", "未绑定", "未开通", "未配置", "不正确", "不合法", "非法", "频繁", "上限", "用完", "缺少", "不能为空", "请先", "有误",
    "失敗", "錯誤", "無法", "エラー", "실패", "ошибка",
  },
  refusing = text.finder {
    "不能", "不可", "超过", "离线", "锁定", "已满", "约满", "未生效", "冲突", "售罄", "售完", "不够", "仅剩", "未完成", "未作", "未到账", "暂不", "尚未", "流控", "限制", "已存在", "重复", "占用", "冻结", "驳回", "不通过", "未通过", "不符", "不在", "未成功",
    "不成功", "无余", "无可", "暂无", "没有", "未发送", "未保存", "未执行", "截止", "不匹配",
  },
  unsettled = text.finder { "超时", "结果未知" },
  partial = text.finder { "部分", "不完整", "截断" },
  done = text.finder { "成功", "已创建", "已发送", "已保存", "已更新", "已删除", "已添加", "已提交", "已设置", "已取消", "已完成", "已记录", "已为" },
}
-- stylua: ignore end

return words
